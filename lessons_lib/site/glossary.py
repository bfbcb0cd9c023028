"""One glossary, from the list under each lesson's heading "Glossary"."""

import re
import unicodedata
from html import escape
from typing import TypedDict

from lessons_lib.site.names import anchor, plain, unused
from lessons_lib.site.reading import Reading, name_of

_ITEM = re.compile(r"<li>\s*(?:<p>)?(<strong>.*?)(?:</p>)?\s*</li>", re.DOTALL)
_BOLD = re.compile(r"<strong>(.*?)</strong>", re.DOTALL)
# The term ends at a colon and a space outside any tag, or else with its bold words.
_TERM_ENDS = (r"((?:<[^>]*>|[^<:]|:(?!\s))*+):\s+(.*)", r"(<strong>.*?</strong>)[\s–—-]*(.*)")


class Entry(TypedDict):
    """A term, or a pointer to the entry that defines it."""

    id: str
    letter: str
    term: str
    meanings: list[tuple[str, list[dict[str, str]]]]  # Each, with the lessons that give it


def entries_in(html: str) -> list[list[str]]:
    """Each term in a rendered list such as `- **Term**: meaning`, with its meaning."""
    entries = []
    for item in _ITEM.findall(html):
        item = item.replace(":</strong>", "</strong>:", 1)
        matches = (re.fullmatch(pattern, item, re.DOTALL) for pattern in _TERM_ENDS)
        if found := next(filter(None, matches), None):
            entries.append([found[1].replace(" (Further)", ""), found[2]])
    return entries


def glossary(lessons: list[Reading]) -> list[Entry]:
    """Every term in alphabetical order. One that stands within another's entry points to it."""
    terms: dict[str, str] = {}
    meanings: dict[str, dict[str, list[dict[str, str]]]] = {}
    within: dict[str, tuple[str, str]] = {}
    for lesson in lessons:
        source = {"file": lesson["file"], "name": name_of(lesson)}
        for term, meaning in lesson["terms"]:
            first, *others = _BOLD.findall(term + meaning)
            terms.setdefault(key := _key(first), term)
            meanings.setdefault(key, {}).setdefault(meaning, []).append(source)
            within |= {_key(other): (other, key) for other in others}
    taken = {"main"}
    ids = {key: unused(f"term-{anchor(key)}", taken) for key in sorted({*terms, *within})}
    for key, (term, home) in within.items():
        if key not in terms:
            name = escape(plain(_BOLD.findall(terms[home])[0]))
            terms[key] = f"<strong>{term}</strong>"
            meanings[key] = {f'see <a href="#{ids[home]}">{name}</a>.': []}
    return [
        Entry(id=ids[key], letter=_letter(key), term=terms[key], meanings=[*meanings[key].items()])
        for key in ids
    ]


def _key(term: str) -> str:
    return unicodedata.normalize("NFKD", plain(term)).casefold()


def _letter(key: str) -> str:
    return key[0].upper() if key[:1].isalpha() else "#"
