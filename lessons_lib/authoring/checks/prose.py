"""Finding numbers in a notebook's text that its outputs and code do not bear out."""

import difflib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from lessons_lib.notebook_file import Cell, Notebook, activity, numbered_cells

NUMBER = re.compile(
    r"(?<![\w.])(?P<sign>(?<![)\]}%])[-−])?"
    r"(?P<digits>(?:\d{1,3}(?:(?:,|\{,\})\d{3})+(?!\d)|\d+)(?:\.\d+)?)"
    r"(?:e(?P<power>[-+]?\d+)|\s*(?:\\times|×)\s*10\^\{?(?P<tex_power>[-−]?\d+))?"
    r"(?P<percent>\\?%)?"
)
# Digits that are names or addresses, not results.
NOT_RESULTS = re.compile(
    r"\]\([^)]*\)|\[\d\d ·|^# \d\d ·|^\s*\d+\. |(?-i:\b[A-Z]{2,}-\d+)|about \d+ minutes"
    r"|\b(?:notebook|lecture|lesson|chapter|week|step)s? \d+(?:(?:,| and| to| of) \d+)*"
    r"|\b\d\d-[a-z-]+",
    re.IGNORECASE | re.MULTILINE,
)
PRACTICE_NAME = re.compile(r"\b\d\d-[a-z-]+")
MATHS = re.compile(r"\$\$.+?\$\$|\$.+?\$", re.DOTALL)
# In a formula these are its structure: indices, powers, and the 0, 1 and 2 of any algebra.
STRUCTURE = re.compile(r"(?<!10)[_^](?:\{[^}]*\}|\d)|(?<![\d.,}])[012](?![\d%]|[.,]\d|\{,)")
SUMMARIES = ("# ", "## Takeaways", "## Glossary")

# The code of each exercise's solution, by name. A prompt may quote its numbers.
Solutions = Mapping[str, str]


@dataclass(frozen=True)
class Quoted:
    text: str
    start: int
    value: float
    signed: bool
    percent: bool
    step: float  # The size of its last significant digit.
    digits: int

    def is_rounding_of(self, result: float) -> bool:
        result = result if self.signed else abs(result)
        scales = (1, 100) if self.percent else (1,)
        return any(abs(result * scale - self.value) <= self.step * 0.500001 for scale in scales)


def numbers_in(text: str) -> Iterator[Quoted]:
    for found in NUMBER.finditer(text):
        digits = re.sub(r"[{},]", "", found["digits"])
        whole, _, decimals = digits.partition(".")
        power = int((found["power"] or found["tex_power"] or "0").replace("−", "-"))
        # 62,000 is a rounding to the thousand, but 500 or the year 2020 is exact.
        zeros = len(whole) - max(len(whole.rstrip("0")), 2) if "," in found["digits"] else 0
        place = -len(decimals) or zeros
        yield Quoted(
            text=found[0],
            start=found.start(),
            value=float(f"{'-' if found['sign'] else ''}{digits}e{power}"),
            signed=bool(found["sign"]),
            percent=bool(found["percent"]),
            step=10.0 ** (place + power),
            digits=len((whole + decimals).lstrip("0")) - max(place, 0),
        )


def quoted_in(text: str) -> list[Quoted]:
    """The numbers of a piece of Markdown that need bearing out."""

    def blank(found: re.Match[str]) -> str:
        return " " * len(found[0])

    text = NOT_RESULTS.sub(blank, text)
    return list(numbers_in(MATHS.sub(lambda maths: STRUCTURE.sub(blank, maths[0]), text)))


def results_in(cell: Cell, solutions: Solutions) -> list[float]:
    """Every number that a code cell computes or is given. Comments do not count."""
    texts = [re.sub(r"#.*", "", cell["source"])]
    match activity(cell):
        case "exercise", name:
            texts.append(solutions.get(name, ""))
        case "question", _:
            return []
    texts = [re.sub(r"(?<=\d)_(?=\d)", "", text) for text in texts]
    for output in cell["outputs"]:
        text = output.get("text") or output.get("data", {}).get("text/plain", "")
        texts.append(re.sub(r"^Figure \w+$|^  limits: .*", "", text, flags=re.MULTILINE))
    numbers = [n for text in texts for n in numbers_in(PRACTICE_NAME.sub("", text))]
    return [n.value for n in numbers] + [n.value / 100 for n in numbers if n.percent]


def quotations(
    notebook: Notebook, solutions: Solutions
) -> Iterator[tuple[int, Quoted, float | str | None]]:
    """Each number in the text: its cell, itself, and the nearest result that it rounds."""
    cells = dict(enumerate(notebook["cells"], start=1))
    results = {
        n: results_in(cell, solutions) for n, cell in cells.items() if cell["cell_type"] == "code"
    }
    section, heading = {}, 1
    for n, cell in cells.items():
        if cell["cell_type"] == "markdown" and cell["source"].startswith("## "):
            heading = n
        section[n] = heading
    for n, cell in cells.items():
        summary = cells[section[n]]["source"].startswith(SUMMARIES) or model_answer_in(cell)
        nearest_first = sorted(results, key=lambda other: (abs(other - n), other))
        for quoted in quoted_in(prose_of(cell)):
            if is_fact(quoted, cell["metadata"].get("facts", [])):
                yield n, quoted, "a declared fact"
                continue
            # A short number would match something by chance in a whole notebook.
            anywhere = summary or quoted.digits >= 3
            nearby = [other for other in nearest_first if anywhere or section[other] == section[n]]
            values = (value for other in nearby for value in results[other])
            yield n, quoted, next(filter(quoted.is_rounding_of, values), None)


def stale_numbers(notebook: Notebook, solutions: Solutions) -> Iterator[str]:
    """A line for each quoted number that is not a result, to its rounding."""
    cells = numbered_cells(notebook)
    found = quotations(notebook, solutions)
    for n, text in dict.fromkeys((n, quoted.text) for n, quoted, result in found if result is None):
        yield (
            f"{cells[n - 1][0]} quotes {text}, which no output nearby bears out. "
            f'Mend it, or if it is no result, put "facts": ["{text}"] in its metadata.'
        )
    for where, cell in cells:
        for fact in cell["metadata"].get("facts", []):
            if not any(is_fact(quoted, [fact]) for quoted in quoted_in(prose_of(cell))):
                yield f"{where} declares the fact {fact}, but does not quote it. Remove the fact."


def ledger(notebook: Notebook, solutions: Solutions) -> list[str]:
    """Each quoted number beside the result that it stands for, in order."""
    return [f"{quoted.text} is {result}" for _, quoted, result in quotations(notebook, solutions)]


def broken_ties(stored: list[str], current: list[str]) -> list[str]:
    """The lines of a stored ledger that no longer hold. New numbers may come between them.

    A wrong number can match some other result by chance, but then its line changes.
    """
    changes = difflib.SequenceMatcher(None, stored, current, autojunk=False).get_opcodes()
    return [
        line for kind, start, stop, *_ in changes if kind != "equal" for line in stored[start:stop]
    ]


def is_fact(quoted: Quoted, facts: Sequence[object]) -> bool:
    return any(abs(quoted.value) == abs(n.value) for fact in facts for n in numbers_in(str(fact)))


def prose_of(cell: Cell) -> str:
    """The words in a cell that may quote results: its text, alt text or model answer."""
    if cell["cell_type"] == "markdown":
        return str(cell["source"])
    return model_answer_in(cell) or str(cell["metadata"].get("alt", ""))


def model_answer_in(cell: Cell) -> str:
    """The model answer that a cell shows, with its points, or ""."""
    texts = (output.get("data", {}).get("text/plain", "") for output in cell.get("outputs", []))
    return "\n".join(text for text in texts if text.startswith("Model answer: "))
