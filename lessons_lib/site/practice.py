"""Exercises and questions, as they work on a page with no kernel."""

from html import escape

from lessons_lib.render.cache import digest
from lessons_lib.render.code import highlight
from lessons_lib.render.practice import (
    ChoiceData,
    ExerciseData,
    QuestionData,
    WrittenData,
    prose_html,
)


def choice_id(choice: ChoiceData) -> str:
    """What a browser remembers of a choice. It outlasts a change in the choices' order."""
    return digest(choice.text)[:8]


def exercise_html(exercise: ExerciseData, stub: str, where: str) -> str:
    """The code to complete, the hints, and the HTML that says where to run it."""
    return (highlight(stub) if stub else "") + _hints(exercise.hints) + where


def question_html(name: str, question: QuestionData) -> str:
    """A form. The page's script shows a choice's reason once that choice has been checked."""
    choices = "".join(
        f'<div class="choice {"right" if choice.right else "wrong"}"><label>'
        f'<input type="radio" name="choice" value="{choice_id(choice)}" required>'
        f"<span>{prose_html(choice.text)}</span></label>"
        f'<p class="why" hidden><b>{"Right." if choice.right else "Not this one."}</b> '
        f"{prose_html(choice.why)}</p></div>"
        for choice in question.choices
    )
    return (
        f'<form class="asked" data-name="{escape(name)}" autocomplete="off"><fieldset>'
        f"<legend>{prose_html(question.prompt)}</legend>{choices}</fieldset>"
        '<p class="buttons"><button class="button">Check</button> '
        '<button class="button quiet" type="reset" hidden>Clear my answer</button></p>'
        f'<p class="unseen" role="status"></p></form>{_hints(question.hints)}'
    )


def written_html(name: str, written: WrittenData) -> str:
    """A box to write in, and the model answer, folded."""
    points = "".join(f"<li>{prose_html(point)}</li>" for point in written.points)
    return (
        '<label class="writing"><span>Your answer, which stays in this browser</span>'
        f'<textarea rows="5" data-name="{escape(name)}"></textarea></label>'
        '<details class="hint"><summary>When you have written yours, open the model answer'
        f"</summary><p>{prose_html(written.model)}</p>"
        f"<p>Give yourself a mark for each point that you made:</p><ul>{points}</ul></details>"
    )


def _hints(hints: list[str]) -> str:
    """Each hint is folded inside the one before, since each gives away a little more."""
    html = ""
    for number, hint in reversed(list(enumerate(hints, 1))):
        label = f"Hint {number} of {len(hints)}" if len(hints) > 1 else "Hint"
        inside = f"<summary>{label}</summary><p>{prose_html(hint)}</p>{html}"
        html = f'<details class="hint">{inside}</details>'
    return html
