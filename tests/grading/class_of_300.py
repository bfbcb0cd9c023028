"""A class in which everything goes wrong. Each case's marks and flags were worked out by hand."""

import json
from copy import deepcopy
from dataclasses import dataclass, field

from lessons_lib.archives import zip_bytes
from lessons_lib.grading.submissions import MOST_NOTEBOOK_BYTES
from lessons_lib.grading.variant import Variant
from lessons_lib.notebook_file import code_cells
from tests.grading.classroom import EXAMPLE, cell_of, saved, worked

# first-gap, line, half-life, typical-miss, hotter-start, why-logs. A dash is an empty cell.
FULL, NONE = "1 2 2 2 1 -", "- - - - - -"
FIT = 'np.polyfit(cup["minutes"], {}, 1)'
RIGHT_FIT = FIT.format('np.log(cup["celsius"] - room)')
MARKUP = '<script>alert(1)</script><img src=x onerror="alert(2)">'


@dataclass
class Case:
    """files: by name, from a login. Marks with a total, and no hold, reach the gradebook."""

    files: object
    marks: str = FULL
    flags: str = ""
    held: bool = False
    name: str = ""
    late: bool = False
    mistakes: dict = field(default_factory=dict)


def one(make):
    return lambda login: {"example.ipynb": saved(make(login))}


def answering(answers):
    return one(lambda login: worked(login, answers))


def typing(typed):
    return one(lambda login: worked(typed(login)))


def changed(change, answers=None):
    def make(login):
        notebook = worked(login, answers)
        change(notebook)
        return notebook

    return one(make)


def clear(*cells):
    for cell in cells:
        cell.update(outputs=[], execution_count=None)


def retype(item, old, new):
    def change(notebook):
        cell = cell_of(notebook, item)
        assert old in cell["source"]
        cell["source"] = cell["source"].replace(old, new)

    return change


def as_colab_saves(notebook):
    notebook.update(nbformat_minor=0, metadata={"colab": {"provenance": []}})
    for cell in notebook["cells"]:
        cell["metadata"] = {"id": cell.pop("id")[::-1], "outputId": "0a1b"}
        cell["source"] = cell["source"].splitlines(keepends=True)
        for output in cell.get("outputs", []):
            output["data"] = {k: v.splitlines(keepends=True) for k, v in output["data"].items()}


def as_vs_code_saves(notebook):
    for cell in code_cells(notebook):
        cell["metadata"] = {"vscode": {"languageId": "python"}}
        cell["source"] = cell["source"].replace("\n", "\r\n")


def tried_twice(login):
    first = worked(login, {"first-gap": "first_gap = 5"})
    notebook = worked(login)
    notebook["cells"].append(cell_of(first, "first-gap"))
    return notebook


def copying(classmate, digits):
    def make(login):
        right = Variant(EXAMPLE, classmate).right
        typed = {
            "first-gap": f"first_gap = {round(right('first-gap'), digits)}",
            "line": f"line = {[round(float(part), digits) for part in right('line')]}",
        }
        return worked(login, typed)

    return one(make)


def damage_record(notebook):
    data = cell_of(notebook, "line")["outputs"][0]["data"]
    data["text/html"] = data["text/html"].replace("tuple", "pickle")


def renamed(login):
    return json.loads(saved(worked(login)).replace(b"example", b"last-week"))


WRITES = 'open("TRACE", "w").close()\n__import__("pathlib").Path.home().joinpath("TRACE").touch()\n'
NO_ROOT = "def typical_miss(observed, predicted):\n    return np.mean((observed - predicted) ** 2)"
ORDINARY = [
    Case(answering({})),
    Case(answering({"line": f"line = {RIGHT_FIT}"})),
    Case(answering({"line": f"line = pd.Series({RIGHT_FIT})"})),
    Case(
        answering({"first-gap": 'first_gap = room - cup["celsius"][0]', "hotter-start": " (A) "}),
        "0 2 2 2 0 -",
        mistakes={"first-gap": "negative", "hotter-start": "choice-a"},
    ),
    Case(
        answering({"line": "line = " + FIT.format('np.log10(cup["celsius"] - room)')}),
        "1 0 2 2 1 -",
        mistakes={"line": "base-ten"},
    ),
    Case(
        answering(
            {
                "line": "line = " + FIT.format('np.log(cup["celsius"])'),
                "half-life": "half_life = -0.5 / line[0]",
                "typical-miss": NO_ROOT,
            }
        ),
        "1 0 0 0 1 -",
        mistakes={
            "line": "room-left-in",
            "half-life": "half-for-log-two",
            "typical-miss": "no-root",
        },
    ),
    Case(answering({"line": f"line = ({RIGHT_FIT}[0], 0.0123)"}), "1 1 2 2 1 -"),
    Case(answering({"half-life": "half_life = ...", "why-logs": ""}), "1 2 0 2 1 0"),
]
TROUBLE = [
    Case(lambda login: {}, NONE, "no-submission", held=True),
    Case(
        lambda login: {
            "example.ipynb": saved(worked(login, {"first-gap": "first_gap = 5"})),
            "example-1.ipynb": saved(worked(login)),
        },
        flags="several-files",
    ),
    Case(answering({}), flags="late", late=True),
    Case(one(renamed), NONE, "wrong-assignment", held=True),
    Case(lambda login: {"example.pdf": b"%PDF-1.7"}, NONE, "no-notebook", held=True),
    Case(lambda login: {"a.ipynb": saved(worked(login))[:900]}, NONE, "unreadable", held=True),
    Case(lambda login: {"a.ipynb": b"[" * 100_000}, NONE, "unreadable", held=True),
    Case(lambda login: {"a.ipynb": saved(worked(login)).ljust(MOST_NOTEBOOK_BYTES + 1)},
         NONE, "unreadable", held=True),
    Case(
        lambda login: {"work.zip": zip_bytes({"../../TRACE.ipynb": saved(worked(login))})},
        NONE,
        "unreadable",
        held=True,
    ),
    Case(
        lambda login: {
            "work.zip": zip_bytes(
                {
                    "hw/example.ipynb": saved(worked(login)),
                    "hw/.ipynb_checkpoints/example-checkpoint.ipynb": saved(worked("other")),
                    "__MACOSX/hw/._example.ipynb": b"\0\5\26\7",
                }
            )
        },
    ),
    Case(
        lambda login: {"example.ipynb": saved(worked(login)), "example.pdf": b"%PDF"},
        flags="other-files",
    ),
    Case(changed(lambda nb: clear(*code_cells(nb))), "- - - - 1 -", "no-outputs", held=True),
    Case(changed(lambda nb: clear(cell_of(nb, "line"))), "1 0 2 2 1 -", "not-run:line"),
    Case(changed(lambda nb: clear(cell_of(nb, "hotter-start"))), flags="not-run:hotter-start"),
    Case(answering({"first-gap": "first_gap = cpu"}), "0 2 2 2 1 -", "not-run:first-gap"),
    Case(answering({"typical-miss": "def typical_miss(): pass"}), "1 2 2 0 1 -",
         "wrong-form:typical-miss"),
    Case(changed(damage_record), "1 0 2 2 1 -", "not-run:line"),
    Case(changed(retype("half-life", "np.log(2)", "0.5")), flags="edited:half-life"),
    Case(changed(retype("half-life", "line[0]", "line[ 0 ]  # A comment is no edit"))),
    Case(changed(retype("hotter-start", '"c"', '"b"')), "1 2 2 2 0 -", "edited:hotter-start",
         mistakes={"hotter-start": "choice-b"}),
    Case(changed(retype("line", "slope, i", WRITES + "slope, i")), flags="edited:line"),
    Case(changed(lambda nb: nb["cells"].reverse())),
    Case(one(tried_twice), flags="cell-copied:first-gap"),
    Case(
        changed(lambda nb: nb["cells"].append(deepcopy(cell_of(nb, "why-logs")))),
        flags="cell-copied:why-logs",
    ),
    Case(
        changed(lambda nb: nb["cells"].remove(cell_of(nb, "typical-miss"))),
        "1 2 2 0 1 -",
        "cell-deleted:typical-miss",
    ),
    Case(changed(as_colab_saves)),
    Case(changed(as_vs_code_saves)),
    Case(typing(lambda login: ""), flags="student-blank", held=True),
    Case(typing(lambda login: login + "x"), flags="student-differs", held=True),
    Case(typing(lambda login: f" {login.upper()} ")),
    Case(typing(lambda login: "user200"), flags="student-classmate", held=True),
    Case(copying("user201", 15), "0 0 0 2 1 -", "follow-through:half-life classmate-answers"),
    Case(copying("user0", 4), "0 0 0 2 1 -", "follow-through:half-life classmate-answers"),
    Case(answering({"line": "line = (-0.31, 9.7)"}), "1 0 0 2 1 -", "follow-through:half-life"),
    Case(answering({}), flags="same-name", name="Same, Name"),
    Case(answering({"hotter-start": ""}), "1 2 2 2 0 -", "same-name", name="Same, Name"),
    Case(answering({}), name="Ñúñez-Åß, Zoë"),
    Case(answering({"why-logs": MARKUP}), name="<b>Bold, <i>Very"),
    Case(answering({"why-logs": "=1+1", "first-gap": "first_gap = '=2+2'"}), "0 2 2 2 1 -",
         "wrong-form:first-gap", name="=SUM(A1)"),
]  # fmt: skip


def a_class(size=300):
    """(name, platform id, login, case, files) for each student. The troubled ones come first."""
    students = []
    for number in range(size):
        case = TROUBLE[number] if number < len(TROUBLE) else ORDINARY[number % len(ORDINARY)]
        login = f"user{number}"
        name = case.name or f"Student, Number {number}"
        students.append((name, str(5000 + number), login, case, case.files(login)))
    return students


def canvas_files(students):
    files, uploads = {"__MACOSX/._submissions": b"\0"}, iter(range(90_000, 10**6))
    for name, id, _, case, own in students:
        prefix = "".join(filter(str.isalpha, name.lower())) + "_LATE" * case.late
        files |= {f"{prefix}_{id}_{next(uploads)}_{file}": own[file] for file in own}
    return files


def moodle_files(students):
    return {
        f"{name}_{id}_assignsubmission_file{'_' * (int(id) % 2)}/{file}": content
        for name, id, _, _, own in students
        for file, content in own.items()
    }
