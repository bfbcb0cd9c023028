"""Exercises and questions for a slide: from the course, never from what a notebook recorded."""

import re
from dataclasses import dataclass
from functools import cache
from html import escape
from typing import Any

from lessons_lib.authoring.notebook_file import activity, read_notebook, stub_and_check
from lessons_lib.decks.cache import fingerprint, remembered
from lessons_lib.decks.markup import highlight
from lessons_lib.files import shipped


@dataclass(frozen=True)
class Practice:
    """HTML for the slide that asks, for the slide that answers, and for that slide's notes."""

    asks: str
    answer: str
    answer_notes: str = ""


def exercise_slides(name: str) -> Practice:
    """An exercise's blank stub, and its solution."""

    def solution() -> str:
        from lessons_lib.exercises.catalog import exercise

        return exercise(name).code

    code = remembered([_catalog(), "exercise", name], solution)
    stub = _blank_stubs(name.partition("-")[0]).get(name)
    return Practice(highlight(stub) if stub else "", highlight(code))


def question_slides(name: str) -> Practice:
    """A question with its choices unmarked, and its answer with the reason for each choice."""

    def look_up() -> dict[str, Any]:
        from lessons_lib.exercises.catalog import question

        found = question(name)
        return {
            "prompt": found.prompt,
            "choices": [[c.text, c.why, c.right] for c in found.choices],
        }

    found = remembered([_catalog(), "question", name], look_up)
    choices, answers, wrong = "", "", ""
    for number, (text, why, right) in enumerate(found["choices"]):
        letter = chr(ord("A") + number)
        choice = f"<li><b>{letter}</b><span>{_plain(text)}</span></li>"
        choices += choice
        if right:
            answers += f'<ol class="choices right">{choice}</ol><p>{_plain(why)}</p>'
        else:
            wrong += f"<p><b>Not {letter}</b> ({_plain(text)}) {_plain(why)}</p>"
    prompt = f'<p class="prompt">{_plain(found["prompt"])}</p>'
    return Practice(f'{prompt}<ol class="choices">{choices}</ol>', prompt + answers, wrong)


def _plain(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def _catalog() -> str:
    return fingerprint(("exercises/**/*.py", "decks/practice.py"), ())


@cache
def _blank_stubs(notebook_number: str) -> dict[str, str]:
    """The stubs of one of the course's notebooks, since the copy being exported may be solved."""
    stubs = {}
    for path in shipped("notebooks").glob(f"{notebook_number}_*.ipynb"):
        for cell in read_notebook(path)["cells"]:
            if (found := activity(cell)) and found[0] == "exercise":
                stub = stub_and_check(cell["source"])[0]
                if "..." in stub:  # In a checkout, even this copy may have been filled in.
                    stubs[found[1]] = stub
    return stubs
