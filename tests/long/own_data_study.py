"""How often notebook 10 claims a win on tables that hold nothing, and on tables that do.

python -m tests.long.own_data_study SEED [TABLES_WITH_NOTHING TABLES_WITH_SIGNAL]
"""

import sys
from collections import Counter, defaultdict

import numpy as np
from threadpoolctl import threadpool_limits

from lessons_lib.errors import LessonsError
from tests.notebooks.made_up import HOLDING_NOTHING, WITH_SIGNAL
from tests.notebooks.own_data import WIN, run

MOST_FALSE_WINS, FEWEST_TRUE_WINS = 0.05, 0.9


def outcome(table):
    """How the notebook ends, and its words. A question is answered truthfully, and it runs on."""
    asked = ""
    for settings in ({}, table.attrs):
        try:
            words = run(table, "y", **settings).conclusion
        except LessonsError as question:
            if asked or not table.attrs:
                return "stopped", str(question)
            asked = "asked, then "
        else:
            qualified = "qualified win" if "clearly beats" in words else "no win"
            return asked + ("win" if WIN in words else qualified), words


def study(kinds, signal, count, seed):
    tallies = defaultdict(Counter)
    for number in range(count):
        kind = kinds[number % len(kinds)]
        ending, words = outcome(kind(np.random.default_rng([seed, signal, number]), signal))
        tallies[kind.__name__][ending] += 1
        as_hoped = ending == "win" if signal else ending.endswith("no win")
        if not as_hoped:
            print(f"  {number} {kind.__name__}: {words}", flush=True)
    for name, tally in tallies.items():
        print(f"{name}: {dict(tally)}")
    total = sum(tallies.values(), Counter())
    print(f"Of {count} tables with {'plain' if signal else 'no usable'} signal: {dict(total)}\n")
    return total


if __name__ == "__main__":
    seed, *counts = map(int, sys.argv[1:])
    empty, full = counts or (216, 104)
    with threadpool_limits(1):
        false, true = study(HOLDING_NOTHING, 0, empty, seed), study(WITH_SIGNAL, 1, full, seed)
    false_wins = false["win"] + false["asked, then win"]
    sys.exit(false_wins > MOST_FALSE_WINS * empty or true["win"] < FEWEST_TRUE_WINS * full)
