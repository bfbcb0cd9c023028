"""The assignments on 1,000 logins: `python -m tests.long.homework_stories [FOLDER]...`.

It checks each login's story, and that no mistake gives a right answer or another mistake's. Of
all pairs of logins, it marks those whose answers are closest against each other's data.
"""

import sys
from collections import Counter
from itertools import combinations
from pathlib import Path

import numpy as np

from lessons_lib.grading.assignment import read_assignment
from lessons_lib.grading.marking import mark_answers
from lessons_lib.grading.soundness import MOST_FOR_A_CLASSMATE, as_recorded
from lessons_lib.grading.values import leaves
from lessons_lib.grading.variant import Variant, quietly
from lessons_lib.grading.work import Answer
from tests.grading.assignment_stories import untrue_of
from tests.grading.classroom import HOMEWORK

LOGINS = [f"student{number}" for number in range(1, 1001)]
CLOSEST = 10


def values(exercise, example):
    answer = exercise.givens.call(example, right=exercise.givens.call(exercise.solve))
    return np.array(list(leaves(exercise.results(answer))), float)


def coincide(first, second):
    return first.shape == second.shape and np.allclose(first, second, rtol=1e-6, atol=1e-9)


def confusions(exercise, rights):
    wrong = {mistake.id: values(exercise, mistake.example) for mistake in exercise.mistakes}
    for name, answer in wrong.items():
        if any(coincide(answer, right) for right in rights):
            yield f"{exercise.name}: {name} gives a right answer"
    for first, second in combinations(wrong, 2):
        if coincide(wrong[first], wrong[second]):
            yield f"{exercise.name}: {first} and {second} give one answer"


def most_earned(exercise, rights):
    """For each pair of logins, a ceiling on the share of an item that copying earns."""
    count = len(exercise.parts) or 4
    rights = np.array([[answer[:count] for answer in login] for login in rights])
    near = np.zeros((len(rights), len(rights), rights.shape[2]), bool)
    for accepted in rights.transpose(1, 0, 2):
        near |= np.isclose(rights[:, None, 0], accepted, rtol=exercise.tolerance, atol=1e-5)
    return near.mean(axis=2) if exercise.parts else near.all(axis=2)


def copied(assignment, author, copier):
    source, own = Variant(assignment, author), Variant(assignment, copier)
    answers = {
        name: Answer(as_recorded(source.exercise(name), source.right(name)))
        for name in assignment.exercises
    }
    return sum(m.points or 0 for m in mark_answers(assignment, answers, lambda _: own).values())


def study(assignment):
    faults, rights = Counter(), {name: [] for name in assignment.exercises}
    for login in LOGINS:
        variant = Variant(assignment, login)
        faults.update(f"untrue: {claim}" for claim in untrue_of(variant, assignment.name))
        for name, found in rights.items():
            exercise = variant.exercise(name)
            found.append([values(exercise, right) for right in (exercise.solve, *exercise.also)])
            faults.update(confusions(exercise, found[-1]))
    points = {name: assignment.items[name].points for name in rights}
    ceiling = sum(points[n] * most_earned(assignment.exercises[n], rights[n]) for n in rights)
    np.fill_diagonal(ceiling, -1)
    closest = np.unravel_index(np.argsort(ceiling, axis=None)[-CLOSEST:], ceiling.shape)
    most = max(copied(assignment, LOGINS[a], LOGINS[b]) for a, b in zip(*closest, strict=True))
    return faults, ceiling.max() / sum(points.values()), most / sum(points.values())


def main(folders):
    failed = False
    for assignment in map(read_assignment, folders):
        with quietly():
            faults, ceiling, most = study(assignment)
        failed |= bool(faults) or max(ceiling, most) >= MOST_FOR_A_CLASSMATE
        print(
            f"{assignment.name}: {faults.total()} faults. Over all pairs, copying earns at most "
            f"{ceiling:.1%} of the coding points. The closest pairs, marked, earn {most:.1%}.",
            *(f"{fault} ({count} logins)" for fault, count in faults.items()),
            sep="\n  ",
            flush=True,
        )
    return bool(failed)  # To `sys.exit`, NumPy's False is a message and a failure.


if __name__ == "__main__":
    sys.exit(main([Path(folder) for folder in sys.argv[1:]] or HOMEWORK))
