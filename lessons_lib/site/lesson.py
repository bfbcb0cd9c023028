"""A notebook's cells, set as one page to read."""

import re
from dataclasses import dataclass
from functools import partial
from html import escape
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from lessons_lib.course import Course
from lessons_lib.notebook_file import Activity, Cell, Notebook, stub_and_check
from lessons_lib.render.cache import digest
from lessons_lib.render.cells import is_tagged, shown_cells
from lessons_lib.render.code import highlight
from lessons_lib.render.context import Context
from lessons_lib.render.markdown import markdown_html, passages
from lessons_lib.render.outputs import outputs_html
from lessons_lib.render.practice import ExerciseData, QuestionData, item_data
from lessons_lib.site.glossary import entries_in
from lessons_lib.site.names import anchor, page_of, plain, unused
from lessons_lib.site.pictures import Pictures
from lessons_lib.site.pieces import Pieces
from lessons_lib.site.practice import choice_id, exercise_html, question_html, written_html
from lessons_lib.site.quotes import curled
from lessons_lib.site.reading import Heading, Reading, name_of
from lessons_lib.site.search import Passage, search_index

_LABELLED = re.compile(r"(Exercise|Question|In words|Further):\s+(?=.)")
_PLAIN_WORD = re.compile(r"^(a|[a-z]{2,})(?![\w.(-]*[A-Z_.(])")  # Not k, nor np.log
_NUMBERED = re.compile(r"(\d{1,3})\s*[·.:–—-]\s+(.+)")
_LEAD = re.compile(r"\s*<p><strong>((?:(?!</strong>).)+)</strong></p>", re.DOTALL)
_MINUTES = re.compile(r"takes about (\d{1,3}) minutes")
_TALLY = re.compile(r"\s*tally\(\)\s*")
_IMPORT = r"(?:import\ .*|from\ \S+\ import\ (?:\([^)]*\)|.*))"
_ONLY_IMPORTS = re.compile(rf"(?:\s*+(?:#.*|{_IMPORT}))++\s*")
_BEGINS_WITH_IMPORTS = re.compile(r"\s*(#.*\s+)*(import|from) ")
_SAYS_TO_RUN = re.compile(r"\b[Rr]un (the|this|each|every) (next )?cells?\b|Shift\+Enter")
_FORMULA_AND_STOP = re.compile(r'<span class="formula" (?:(?!</span>|<w?br>).)*+</span>[.,;:?!)]+')
_IMAGE_PATH = re.compile(
    r"""(?:\]\(<?|\]:|src=["']?)([^"'<>\n\0]{1,250}?\.(?:png|jpe?g|gif|svg|webp))""", re.IGNORECASE
)
_NEXT = re.compile(r"<p>Next: <a [^>]*>[^<]*</a>\.?</p>\s*$")


@dataclass
class _Block:
    html: str
    level: int = 0  # Of a heading
    is_prose: bool = False
    label: str = ""  # Of a heading such as "Exercise: ..."


def images_named(notebook: Notebook) -> list[str]:
    """The paths that a notebook's text may show as images."""
    shown = [cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "markdown"]
    named = {name.strip() for text in shown for name in _IMAGE_PATH.findall(text)}
    return sorted({*map(unquote, named)})


class LessonPage:
    """places: for each file of the course that a link may name, its file in the site."""

    def __init__(
        self, course: Course, path: Path, notebook: Notebook, pieces: Pieces,
        places: dict[str, str], where_to_run: str,
    ) -> None:  # fmt: skip
        self._course, self._notebook, self._pieces = course, notebook, pieces
        self._where_to_run, self._pictures = where_to_run, Pictures(pieces)
        self._blocks: list[_Block] = []
        self._ids = {"main"}
        self._passages: list[Passage] = []
        self._found = Reading(
            file=quote(page_of(path)), number="", title=escape(path.stem), top="", lead="",
            minutes=0, picture="", explorer="", headings=[], terms=[], right={}, exercises=0,
            explorers=0, says_to_run=False, problems=[], digest="",
            index=quote(f"search/{page_of(path)}.js"),
        )  # fmt: skip
        self._context = Context(
            path,
            self._pictures.store,
            partial(_link, places),
            report=self._found["problems"].append,
        )

    def reading(self) -> tuple[Reading, str]:
        """All that other pages say about the lesson, and the HTML of its text."""
        for cell, here, called in shown_cells(self._course, self._notebook, self._context):
            if called:
                with here.named_in_errors():
                    self._activity(called, stub_and_check(cell["source"])[0])
            elif cell["cell_type"] == "code":
                self._code(cell, here)
            elif cell["cell_type"] == "markdown" and not is_tagged(cell, "answer"):
                self._text(cell["source"], here)
        found = self._found
        body = "".join(block.html for block in self._blocks)
        body = re.sub(r"<img (?![^>]*\balt=)", '<img alt="A picture" ', _NEXT.sub("", body))
        body = _FORMULA_AND_STOP.sub(r'<span class="unbroken">\g<0></span>', curled(body))
        body = self._pictures.with_sizes(body)
        found["says_to_run"] = any(_SAYS_TO_RUN.search(passage.text) for passage in self._passages)
        found["lead"] = curled(found["lead"])
        found["top"] = found["top"] or unused("top", self._ids)
        if minutes := _MINUTES.search(body):
            found["minutes"] = int(minutes[1])
        figure = re.search(r'<div class="figure"><img src="([^"]+)"', found["explorer"] or body)
        found["picture"] = self._pictures.thumbnail(figure[1]) if figure else ""
        self._pieces.add(unquote(found["index"]), search_index(self._passages))
        found["digest"] = digest(body)
        return found, body

    def _text(self, source: str, here: Context) -> None:
        found = self._found
        for passage in passages(source):
            title, body = markdown_html(passage.title, here), markdown_html(passage.body, here)
            if passage.level == 1 and not found["top"] and not found["headings"]:
                numbered = _NUMBERED.fullmatch(title)
                found["number"], found["title"] = numbered.groups() if numbered else ("", title)
                found["top"] = unused(anchor(passage.words), self._ids)
                if lead := _LEAD.match(body):
                    found["lead"], body = lead[1], body[lead.end() :]
                    self._index(lead[1])
            elif passage.level:
                self._heading(max(passage.level, 2), title, passage.words)
            if anchor(passage.words) == "glossary":
                found["terms"] += entries_in(body)
            self._blocks.append(_Block(body, is_prose=True))
            if anchor(passage.words) != "glossary":  # Search finds the course's glossary instead.
                self._index(_NEXT.sub("", body))

    def _heading(self, level: int, title: str, words: str) -> None:
        name = unused(anchor(words), self._ids)
        self._found["headings"].append(Heading(level=level, id=name, words=plain(title)))
        self._begin_passage(f"#{name}", title)
        if labelled := _LABELLED.match(title):
            label = f'<span class="label">{labelled[1]}<span class="unseen">: </span></span>'
            title = label + _PLAIN_WORD.sub(lambda word: word[0].title(), title[labelled.end() :])
        html = f'<h{level} id="{name}">{title}</h{level}>'
        self._blocks.append(_Block(html, level, label=labelled[1] if labelled else ""))

    def _code(self, cell: Cell, here: Context) -> None:
        source = cell["source"]
        if _TALLY.fullmatch(source):
            self._blocks.append(_Block('<p class="tally" hidden></p>'))
        elif source.strip().startswith("tally("):  # Its stored count is the author's.
            self._blocks.append(_Block(f'<div class="cell">{highlight(source)}</div>'))
        else:
            code, outputs = highlight(source), outputs_html(cell, here)
            if is_tagged(cell, "hide-input"):
                html = outputs + _folded("Show the code", code)
            elif not outputs and "setup()" in source and _BEGINS_WITH_IMPORTS.match(source):
                html = _folded("Show the imports and set-up", code)
            elif not outputs and "import " in source and _ONLY_IMPORTS.fullmatch(source):
                html = _folded("Show the imports", code)
            else:
                html = code + outputs
            self._blocks.append(_Block(f'<div class="cell">{html}</div>'))
            self._index(code, is_code=True)

    def _activity(self, called: Activity, code: str) -> None:
        found, name = self._found, called.name
        if called.kind != "exercise" and code:
            self._blocks.append(_Block(f'<div class="cell">{highlight(code)}</div>'))
        if called.kind == "explorer":
            html = self._pictures.explorer(self._course, name)
            found["explorer"] = found["explorer"] or html
            found["explorers"] += 1
            self._blocks.append(_Block(html))
            return
        item = item_data(self._course, name)
        if isinstance(item, ExerciseData):
            found["exercises"] += 1
            self._card("Exercise", exercise_html(item, code, self._where_to_run))
        elif isinstance(item, QuestionData):
            found["right"][name] = [choice_id(choice) for choice in item.choices if choice.right]
            self._card("Question", question_html(name, item))
            self._index(escape(item.prompt))
        else:
            self._card("In words", written_html(name, item))

    def _card(self, kind: str, html: str) -> None:
        """Box the practice, with the subheading, words and given code that lead up to it."""
        start = len(self._blocks)
        while start and self._blocks[start - 1].is_prose:
            start -= 1
        for number, block in enumerate(self._blocks, 1):
            if block.label == kind and not any(later.level for later in self._blocks[number:]):
                start = number
        if start and self._blocks[start - 1].level > 2:
            html = "".join(block.html for block in self._blocks[start - 1 :]) + html
            del self._blocks[start - 1 :]
        if 'class="label"' not in html:
            html = f'<p class="label">{kind}</p>{html}'
        self._blocks.append(_Block(f'<section class="card {anchor(kind)}">{html}</section>'))

    def _begin_passage(self, fragment: str, title: str) -> None:
        found = self._found
        self._passages.append(Passage(found["file"] + fragment, name_of(found), plain(title)))

    def _index(self, html: str, *, is_code: bool = False) -> None:
        """Add these words to the passage that search finds under the last heading."""
        if not self._passages:
            self._begin_passage("", self._found["title"])
        if is_code:
            self._passages[-1].code += f" {plain(html)}"
        else:
            self._passages[-1].text = f"{self._passages[-1].text} {plain(html)}".strip()


def _folded(summary: str, code: str) -> str:
    return f'<details class="source"><summary>{summary}</summary>{code}</details>'


def _link(places: dict[str, str], address: str) -> str | None:
    """Where a link within the course leads in the site."""
    parts = urlsplit(address)
    file, heading = unquote(parts.path).removeprefix("./"), unquote(parts.fragment)
    if parts.netloc or (file and file not in places):
        return None
    return quote(places.get(file, "")) + (heading and f"#{anchor(heading)}")
