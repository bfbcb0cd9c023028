"""What pages and their headings are called."""

import re
from html import unescape
from pathlib import Path

_OWN_PAGES = ("index", "glossary", "run", "search")
_UNREAD = re.compile(r"<(svg|script)\b[\s\S]*?</\1>")
_INLINE = r"a|b|code|em|i|span|strong|sub|sup|m[a-z]+"


def page_of(lesson: Path) -> str:
    """The file that a lesson's page is written to."""
    return f"{lesson.stem}{'.lesson' * (lesson.stem.casefold() in _OWN_PAGES)}.html"


def anchor(words: str) -> str:
    """The id for a heading. JupyterLab's own id for that heading gives the same one."""
    return "-".join(re.findall(r"\w+", words.casefold())) or "section"


def unused(wanted: str, taken: set[str]) -> str:
    """This id, with a number if it is taken. It is taken from here on."""
    numbered = (f"{wanted}-{n}" for n in range(2, len(taken) + 3))
    found = wanted if wanted not in taken else next(name for name in numbered if name not in taken)
    taken.add(found)
    return found


def plain(html: str) -> str:
    """The words of rendered HTML."""
    joined = re.sub(rf"</?({_INLINE})\b[^>]*>", "", _UNREAD.sub("", html))
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", joined)).split())
