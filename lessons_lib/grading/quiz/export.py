"""A quiz's files, with all that holds an answer kept apart from the papers."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from lessons_lib.archives import zip_bytes
from lessons_lib.errors import LessonsError
from lessons_lib.files import OutputFolder
from lessons_lib.grading.pages import filled
from lessons_lib.grading.quiz.papers import papers
from lessons_lib.grading.quiz.questions import Quiz, digest
from lessons_lib.grading.values import counted


def write_quizzes(quizzes: Sequence[Quiz], out: Path, *, versions: int, seed: int) -> Iterator[str]:
    """Write each quiz to a folder of its own in `out`, and give a line about it."""
    names = [quiz.name.casefold() for quiz in quizzes]
    if twice := [name for name in names if names.count(name) > 1]:
        raise LessonsError(f"Two quizzes would be called {twice[0]}. Give one another `name`.")
    planned = [
        (quiz, OutputFolder(out / quiz.name, private=True), _files(quiz, versions, seed))
        for quiz in quizzes
    ]
    for _, folder, files in planned:
        folder.claim(files)
    for quiz, folder, files in planned:
        folder.write(files)
        folder.remove_all_but(files)  # The new key does not fit an old paper.
        yield f"Wrote {folder.folder}: {counted(len(quiz.entries), 'question')}."
        for entry in quiz.entries:
            if not entry.can_shuffle:
                yield f"  {entry.name} refers to its choices' order, so they are not shuffled."


def _files(quiz: Quiz, versions: int, seed: int) -> dict[str, bytes]:
    dealt = papers(quiz, versions, seed)
    return {
        f"answers/{quiz.name}-canvas.zip": _canvas_package(quiz),
        f"answers/{quiz.name}-moodle.xml": _filled("moodle.xml", quiz=quiz),
        f"answers/{quiz.name}-key.html": _filled("key.html", quiz=quiz, papers=dealt),
    } | {
        f"papers/{quiz.name}-{paper.letter}.html": _filled("paper.html", quiz=quiz, paper=paper)
        for paper in dealt
    }


def _canvas_package(quiz: Quiz) -> bytes:
    """QTI 1.2, laid out as Canvas lays out its own export of a quiz."""
    ident = f"g{digest(quiz.course, quiz.name, quiz.title)}"
    files = {
        "imsmanifest.xml": "canvas-manifest.xml",
        f"{ident}/{ident}.xml": "canvas-questions.xml",
        f"{ident}/assessment_meta.xml": "canvas-settings.xml",
    }
    return zip_bytes(
        {path: _filled(name, quiz=quiz, ident=ident, digest=digest) for path, name in files.items()}
    )


def _filled(template: str, **values: object) -> bytes:
    return filled(f"quiz/{template}", **values).encode()
