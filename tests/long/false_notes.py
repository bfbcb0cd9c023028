"""Count false notes on changed variables, of which there should be none, and missing ones.

Each lesson is solved, as it is now and as 0.2.0 had it. It is run through and then again in a
random order. Today's is also run with some of its cells, or of its lines, rewritten to do the same,
and then with one line at a time spoilt before it has ever run.
"""

import ast
import random
import textwrap
from pathlib import Path
from tempfile import TemporaryDirectory

from lessons_lib.authoring.key import solved
from lessons_lib.notebook_file import read_notebook
from lessons_lib.workspace.watching.script import exercise_in
from lessons_lib.workspace.watching.statements import statements
from tests.course import COURSE
from tests.kernel.sitting import notes_in, sitting_at
from tests.releases import old_work_folder

SPOILT_LINES = 4  # In each lesson


def in_other_words(code):
    return f"if True:\n{textwrap.indent(code, '    ')}"


def shuffled(cells, rng):
    return cells + rng.sample(cells, len(cells))


def cells_rewritten(cells, rng):
    return [in_other_words(s) if rng.random() < 1 / 3 and not exercise_in(s) else s for s in cells]


def lines_rewritten(cells, rng):
    def rewritten(source):
        lines = [ast.get_source_segment(source, node) for node in ast.parse(source).body]
        return "\n".join(in_other_words(line) if rng.random() < 1 / 3 else line for line in lines)

    return [source if exercise_in(source) else rewritten(source) for source in cells]


def count_false_notes(notebooks):
    ran = noted = 0
    for name, notebook in notebooks.items():
        ways = (shuffled, cells_rewritten, lines_rewritten)
        for way in ways if name.startswith("now") else ways[:1]:
            with sitting_at(notebook) as sitting:
                for source in way(sitting.cells, random.Random(name)):
                    ran += 1
                    for note in notes_in(sitting.run(source, may_fail=True)):
                        noted += 1
                        print(f"{name}, {way.__name__}, {source[-40:]!r}: {note}", flush=True)
        print(f"So far, to {name}: {noted} false notes in {ran} runs of a cell", flush=True)


def assignments(notebook, cells):
    """Each `name = ...` that is next used in a later cell: its cell, itself, and that cell."""
    settings = [
        c["source"] for c in notebook["cells"] if "settings" in c["metadata"].get("tags", [])
    ]
    lines = [
        (at, statement)
        for at, source in enumerate(cells)
        if not exercise_in(source) and source not in settings
        for statement in statements(source)
    ]
    for number, (at, statement) in enumerate(lines):
        name = statement.text.partition(" = ")[0]
        below = [(where, s) for where, s in lines[number + 1 :] if name in s.writes | s.reads({})]
        later = [(where, s) for where, s in below if where > at or name in s.writes]
        if name.isidentifier() and later and later[0][0] > at and name in later[0][1].reads({}):
            yield at, statement, later[0][0]


def count_missing_notes(notebooks):
    spoilt = noted = 0
    for name, notebook in notebooks.items():
        with sitting_at(notebook) as sitting:
            found = list(assignments(notebook, sitting.cells))
        for at, line, user in random.Random(name).sample(found, min(len(found), SPOILT_LINES)):
            (variable,) = line.binds
            with sitting_at(notebook) as sitting:
                cells = sitting.cells[: user + 1]
                edited = (
                    in_other_words(s.text) if s is line else s.text for s in statements(cells[at])
                )
                cells[at] = "\n".join([*edited, f"{variable} = 'mine'"])
                said = [sitting.run(source, may_fail=True) for source in cells][-1]
            spoilt += 1
            if any(f"`{variable}`" in note for note in notes_in(said)):
                noted += 1
            else:
                print(f"{name}: no note on {line.first_line}", flush=True)
        print(f"So far, to {name}: {noted} of {spoilt} spoilt lines were noted", flush=True)


def main():
    now = {f"now, {lesson.name}": solved(COURSE, lesson) for lesson in COURSE.lessons}
    with TemporaryDirectory() as scratch:
        paths = sorted(old_work_folder("0.2.0", Path(scratch, "old")).glob("*.ipynb"))
        old = {f"0.2.0, {path.name}": read_notebook(path) for path in paths}
    count_false_notes(now | old)
    count_missing_notes(now)


if __name__ == "__main__":
    main()
