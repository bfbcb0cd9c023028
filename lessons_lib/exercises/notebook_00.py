"""Practice for notebook 00, the set-up check."""

import pandas as pd

from lessons_lib.data.bikes import bikes_table
from lessons_lib.exercises.concept import Choice
from lessons_lib.exercises.lesson import Lesson

lesson = Lesson(bikes=bikes_table)


@lesson.exercise(
    "00-typical-price",
    praise="With no other information, that is a sensible guess at any such bike's price. "
    "The course is about doing better, and about knowing whether you have.",
    hints=[
        "There are two steps: keep the rows that you want, then summarise one column.",
        '`bikes[bikes["year"] >= 2015]` keeps the rows. Half of them lie below the median.',
    ],
    mistakes={
        "That is the mean, which a few very costly bikes pull upwards. "
        "Which summary has half of the prices below it?": (
            lambda bikes: bikes.query("year >= 2015")["selling_price"].mean()
        ),
        "That is the median of all the bikes. Keep only the newer ones first.": (
            lambda bikes: bikes["selling_price"].median()
        ),
        "Nearly: the bikes of 2015 itself count as newer too.": (
            lambda bikes: bikes.query("year > 2015")["selling_price"].median()
        ),
        "That is in thousands, as on the plot. Give it in rupees.": lambda right: right / 1000,
    },
)
def typical_price(bikes: pd.DataFrame) -> float:
    newer = bikes[bikes["year"] >= 2015]
    typical_price = newer["selling_price"].median()
    return float(typical_price)


lesson.question(
    "00-fair-test",
    "You have tuned a rule until it guesses the prices in this table well. "
    "What would best show that it can price other bikes?",
    Choice(
        "Its misses on this table are small.",
        "You tuned it to make those misses small. A rule that had memorised the table would pass.",
    ),
    Choice(
        "Its misses are small on adverts that played no part in the tuning.",
        "Only rows that the rule has never seen can tell learning from memorising. "
        "Much of this course grows from that idea.",
        right=True,
    ),
    Choice(
        "It makes use of every column in the table.",
        "More columns give a rule more ways to match this table, by luck as well as by insight.",
    ),
    hints=["Think of a student who has seen the exam paper.", "Which test could a memoriser fail?"],
)
