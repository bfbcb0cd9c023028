import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from lessons_lib.authoring.checks.prose import broken_ties, ledger, stale_numbers
from lessons_lib.exercises.written import Written

OUTPUT = "slope -0.391087\nprice 61915.64\nshare 0.049\np 5.38e-84\nrows 1061"


def lesson(*texts, facts=(), printed=OUTPUT):
    output = new_output("stream", text=printed)
    cells = [new_markdown_cell("## Fit"), new_code_cell("fit()  # 77", outputs=[output])]
    cells += map(new_markdown_cell, texts)
    cells[-1].metadata["facts"] = list(facts)
    return new_notebook(cells=cells)


def stale(*texts, facts=()):
    return list(stale_numbers(lesson(*texts, facts=facts), {}))


@pytest.mark.parametrize(
    "text",
    [
        "−0.3911", "falls by 0.39", "62,000 rupees", "61,916", "4.9%", "1,061 rows", "$-0.391 x$",
        r"$5 \times 10^{-84}$", r"$\beta_1 x^3 / (n - 2)$", "see notebook 07", "1. First",
    ],
)  # fmt: skip
def test_a_fair_rounding_passes(text):
    assert stale(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "−0.3912", "−0.049", "0.40", "63,000", "60,000", "61,915", "5.9%", "1,062", "$0.38 x$",
        r"$5 \times 10^{-83}$", "77", "**12** bikes", "`alpha=0.3`", "$7 x_1$",
    ],
)  # fmt: skip
def test_any_other_number_is_stale(text):
    assert len(stale(text)) == 1


def test_a_short_number_needs_a_result_in_its_own_section():
    assert stale("## Next", "0.39") and not stale("## Next", "0.391")


@pytest.mark.parametrize(
    ("model", "point", "wrong"),
    [("0.39", "4.9%", []), ("0.41", "4.9%", ["0.41"]), ("0.39", "5.9%, or 5.9%", ["5.9%"])],
)
def test_a_model_answer_and_its_points_are_held_to_the_whole_notebook(model, point, wrong):
    shown = new_output("display_data", {"text/plain": repr(Written("why", model, (point,)))})
    notebook = lesson("## In your words")
    notebook.cells.append(new_code_cell('question("why")', outputs=[shown]))
    lines = stale_numbers(notebook, {})
    assert [line.split("quotes ")[1].split(", ")[0] for line in lines] == wrong


def test_a_declared_fact_must_match_the_text():
    assert not stale("In 1937", facts=["1937"])
    assert len(stale("In 1938", facts=["1937"])) == 2


def test_the_ledger_catches_a_wrong_number_that_matches_by_chance():
    stored = ledger(lesson("0.96 falls to 0.59", printed="0.962 0.592 0.958"), {})
    for text, printed in [
        ("0.59 falls to 0.96", "0.962 0.592 0.958"),
        ("0.96 falls to 0.96", "0.962 0.592 0.958"),
        ("0.96 falls to 0.59", "0.971 0.592 0.958"),
    ]:
        changed = lesson(text, printed=printed)
        assert not list(stale_numbers(changed, {})) and broken_ties(stored, ledger(changed, {}))
    assert not broken_ties(
        stored, ledger(lesson("0.96, or 0.958, drops to 0.59", printed="0.962 0.592 0.958"), {})
    )
