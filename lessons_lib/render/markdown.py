"""Markdown as JupyterLab shows it."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

from lessons_lib.render import formulas
from lessons_lib.render.cleaning import clean, svg_as_images
from lessons_lib.render.context import Context

_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
# Every address is judged later, by `clean`, along with those in raw HTML.
_MARKDOWN.validateLink = lambda url: True  # type: ignore[method-assign]
_EMPTY_ANCHOR = re.compile(r"<a\s[^>]*>\s*</a>|<a\s[^>]*/>")
_HTML_HEADING = re.compile(
    r"(?:<center>\s*)?<h([1-6])[^>]*>((?:(?!<h\d).)*)</h\1>(?:\s*</center>)?"
)
_CLOSED = re.compile(r"</(\w+)>")


@dataclass
class Passage:
    """A heading and the Markdown under it. Level 0 is text that comes before any heading."""

    level: int = 0
    words: str = ""  # The heading as plain text
    title: list[Token] = field(default_factory=list)
    body: list[Token] = field(default_factory=list)


@lru_cache(maxsize=1000)  # A page and its deck both ask.
def passages(source: str) -> list[Passage]:
    """A Markdown cell, split at its headings. `markdown_html` takes each title and body."""
    found = [Passage()]
    tokens = iter(_parse(source))
    for token in tokens:
        if token.type == "heading_open" and token.level == 0:
            words, _ = next(tokens), next(tokens)
            found.append(_headed(int(token.tag[1]), words.content))
        elif (
            token.type == "html_block"
            and token.level == 0
            and (heading := _HTML_HEADING.fullmatch(token.content.strip()))
        ):
            found.append(_headed(int(heading[1]), heading[2]))
        else:
            found[-1].body.append(token)
    return [passage for passage in found if passage.level or passage.body]


def markdown_html(markdown: str | list[Token], context: Context) -> str:
    """Markdown, as source or as parsed, in safe HTML with its formulas typeset."""
    tokens = _parse(markdown) if isinstance(markdown, str) else markdown
    return clean(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}), context)


def _parse(source: str) -> list[Token]:
    return _MARKDOWN.parse(formulas.hide(svg_as_images(source.replace("\r\n", "\n"))))


def _headed(level: int, source: str) -> Passage:
    (title,) = _MARKDOWN.parseInline(_EMPTY_ANCHOR.sub("", source).strip())
    opened = set(re.findall(r"<(\w+)", source))
    # In a title such as "The <b> tag", a tag without its partner is text.
    markup = opened & {*_CLOSED.findall(source), "br", "img", "center", "font", "a"}
    for child in title.children or []:
        if child.type == "html_inline" and re.findall(r"\w+|$", child.content)[0] not in markup:
            child.type = "text"
    kept = [child for child in title.children or [] if child.type in ("text", "code_inline")]
    return Passage(level, formulas.restore("".join(t.content for t in kept)).strip(), [title])
