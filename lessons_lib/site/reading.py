"""What is known of a lesson once it has been set. It is plain data, so that it can be cached."""

from collections.abc import Callable
from typing import NamedTuple, TypedDict

from lessons_lib.site.names import plain


class Heading(TypedDict):
    """A heading below the lesson's title."""

    level: int
    id: str
    words: str


class Reading(TypedDict):
    """`title`, `lead` and `explorer` are HTML."""

    file: str  # The address of its page
    number: str  # From a title such as "03 · Inference"
    title: str
    top: str  # The title's id
    lead: str  # The bold question under the title
    minutes: int
    picture: str  # The address of a thumbnail
    explorer: str  # Its first
    headings: list[Heading]
    terms: list[list[str]]  # Each term of its glossary, and its meaning, in HTML
    index: str  # The address of its search index
    right: dict[str, list[str]]  # For each question, the ids of its right choices
    exercises: int
    explorers: int
    says_to_run: bool  # Its text tells the reader to run a cell
    problems: list[str]
    digest: str  # Of its text


class Lesson(NamedTuple):
    """A lesson in the site. Its text is large, so it is not cached, but set when it is needed."""

    reading: Reading
    links: dict[str, str]  # To its notebooks and its deck
    body: Callable[[], str]


def name_of(lesson: Reading) -> str:
    """Its number and title, as plain text."""
    return plain(f"{lesson['number']} {lesson['title']}")
