"""Whether an assignment is sound for every student, tried on made-up logins before any real one."""

import ast
import json
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

from tqdm import tqdm

from lessons_lib.exercises.coding import Exercise
from lessons_lib.exercises.running import quietly
from lessons_lib.exercises.written import Written
from lessons_lib.grading.assignment import NOTEBOOK, Assignment
from lessons_lib.grading.cells import statements
from lessons_lib.grading.handout import hand_out, key, run
from lessons_lib.grading.marking import Mark, assessed, mark_answers
from lessons_lib.grading.values import decode, encode, leaves
from lessons_lib.grading.variant import Variant
from lessons_lib.grading.work import Answer, read_work
from lessons_lib.modeling.threads import one_thread
from lessons_lib.notebook_file import Notebook, code_cells

MOST_FOR_A_CLASSMATE = 1 / 5


@dataclass
class Findings:
    """What was seen over many logins.

    faults: each fault, with the logins that showed it.
    copied: for each login, the share of the coding points that another's answers would earn.
    """

    faults: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    copied: list[float] = field(default_factory=list)

    @property
    def problems(self) -> list[str]:
        """A line for each fault."""
        return [
            f"{fault} ({len(logins)} of the logins, such as {logins[0]})"
            for fault, logins in self.faults.items()
        ]


def check_variants(assignment: Assignment, count: int) -> Findings:
    """Try this many logins: the solutions, the other right answers, the mistakes, and copying."""
    findings = Findings()
    before: dict[str, Answer] = {}
    logins = [f"student{number}" for number in range(1, count + 1)]
    for login in tqdm(logins, desc="Checking", unit="login", leave=False, disable=None):
        try:
            variant = Variant(assignment, login)
        except Exception as error:
            findings.faults[f"the data cell fails: {error!r}"].append(login)
            continue
        with quietly(), one_thread():
            answers, faults = _worked(assignment, variant)
            earned = _earned(assignment, before, variant)
        findings.copied += [sum(earned.values())] if before else []
        if sum(earned.values()) >= MOST_FOR_A_CLASSMATE:
            faults.append(
                "a classmate's answers earn a fifth or more of the coding points, from "
                f"{', '.join(earned)}. Make those depend more on the data"
            )
        for fault in faults:
            findings.faults[fault].append(login)
        before = answers
    return findings


def _worked(assignment: Assignment, variant: Variant) -> tuple[dict[str, Answer], list[str]]:
    """One login's right answers, and the faults that its data shows."""
    answers, faults = {}, list[str]()
    for name in assignment.exercises:
        try:
            exercise = variant.exercise(name)
            answers[name] = Answer(as_recorded(exercise, variant.right(name)))
            faults += _unfair(exercise, variant.right(name))
        except Exception as error:
            faults.append(f"{name} fails: {type(error).__name__}: {error}")
    return answers, faults


def _earned(assignment: Assignment, answers: dict[str, Answer], own: Variant) -> dict[str, float]:
    """The share of the coding points that each of these answers earns on this data, if any."""
    coding = sum(assignment.items[name].points for name in assignment.exercises)
    # Follow-through is slow, and can only start from an answer that is explained.
    alone = (mark_answers(assignment, {n: answers[n]}, lambda _: own)[n] for n in answers)
    if not any(mark.points or mark.is_explained for mark in alone):
        return {}
    marks = mark_answers(assignment, answers, lambda _: own)
    return {name: mark.points / coding for name, mark in marks.items() if mark.points}


def as_recorded(exercise: Exercise, answer: object) -> list[Any]:
    """An answer's results as they come back out of a saved notebook."""
    return list(decode(json.loads(json.dumps(encode(exercise.results(answer))))))


def _unfair(exercise: Exercise, right: Any) -> Iterator[str]:
    def mark_for(answer: object) -> Mark:
        return assessed(exercise, 1, as_recorded(exercise, answer))

    name, call = exercise.name, partial(exercise.givens.call, right=right)
    found = list(leaves(exercise.results(right)))
    if not found or any(isinstance(leaf, float) and not math.isfinite(leaf) for leaf in found):
        yield f"{name} has an answer that is empty, missing or infinite"
    elif any(mark_for(a).state != "right" for a in (right, *map(call, exercise.also))):
        yield f"{name} refuses one of its right answers"
    for mistake in exercise.mistakes:
        if mistake.example is None:
            yield f"{name} has no example of the mistake {mistake.id}"
        elif (mark := mark_for(call(mistake.example))).mistake != mistake.id:
            taken = "the right answer" if mark.state == "right" else mark.mistake or "no mistake"
            yield f"{name} takes the mistake {mistake.id} for {taken}"


def check_notebooks(assignment: Assignment) -> list[str]:
    """Run the hand-out and a key in real kernels. The one must earn nothing, and the other all."""
    problems = list(_leaks(assignment))
    ran = run(assignment, {"the hand-out": hand_out(assignment), "the key": key(assignment, "key")})
    problems += [
        f"the hand-out earns points for {name} as it stands. Put `...` in place of its answer"
        for name, mark in _marks(assignment, ran["the hand-out"]).items()
        if mark.points
    ]
    return problems + lost_by_key(assignment, ran["the key"])


def lost_by_key(assignment: Assignment, ran: Notebook) -> list[str]:
    """A line for each item on which a key that has been run does not get full marks."""
    return [
        f"the key loses points on {name}: {mark.message} Its cell must record what its solution "
        "returns, on data that is drawn only from `homework.random()`"
        for name, mark in _marks(assignment, ran).items()
        if mark.state != "right" and not isinstance(assignment.items[name].task, Written)
    ]


def _marks(assignment: Assignment, notebook: Notebook) -> dict[str, Mark]:
    answers = read_work(notebook, assignment).answers
    return mark_answers(assignment, answers, cache(partial(Variant, assignment)))


def _leaks(assignment: Assignment) -> Iterator[str]:
    """A solution's last step, left in the notebook by an author who was trying it out."""
    cells = code_cells(assignment.notebook)
    shown = {ast.dump(node) for cell in cells for node in statements(cell["source"])}
    for name, exercise in assignment.exercises.items():
        if any(ast.dump(last) in shown for last in statements(exercise.code)[-1:]):
            yield f"{NOTEBOOK} holds the last step of the solution to {name}. Take it out"
