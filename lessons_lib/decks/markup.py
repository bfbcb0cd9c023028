"""Markdown, code and a notebook's own HTML, as HTML that runs nothing and fetches nothing."""

import mimetypes
import re
import sys
from base64 import b64encode
from dataclasses import dataclass, field
from html import escape, unescape
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pygments
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments.formatters.html import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound
from turbohtml.clean import Policy, sanitize

from lessons_lib.decks.maths import typeset
from lessons_lib.errors import LessonsError

_TAGS = """a abbr b blockquote br caption center code col colgroup dd del details div dl dt em
    figcaption figure font h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre s small span strong
    sub summary sup table tbody td tfoot th thead tr tt u ul"""
_ATTRIBUTES = "align alt class color colspan height href rowspan src start style title width"
_FORMULA = re.compile(r'<(span|div) class="math (inline|block|amsmath)">([^<]*)</\1>')
_IN_DOLLARS = re.compile(r"(\$\$?)((?:[^$`\\]|\\.)+)\1(?!\d)", re.DOTALL)
_BETWEEN_PRICES = re.compile(r"\$\d.*\s\$", re.DOTALL)
_EMPTY_ANCHOR = re.compile(r"<a\s[^>]*>\s*</a>")
_NOT_EMBEDDED = b"""<svg xmlns="http://www.w3.org/2000/svg" width="560" height="56">
<rect width="560" height="56" fill="#fdf0d5"/><text x="280" y="36" text-anchor="middle"
font-family="sans-serif" font-size="22">An image from the web is left out here.</text></svg>"""


@dataclass(frozen=True)
class Origin:
    """The cell that some text came from: for messages, and for finding its images."""

    notebook: Path
    number: int
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)

    def __str__(self) -> str:
        return f"{self.notebook}, cell {self.number}"


def highlight(code: str, language: str = "python", _options: str = "") -> str:
    """Code as a highlighted `pre` element."""
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        return f'<pre class="code">{escape(code)}</pre>'
    return f'<pre class="code">{pygments.highlight(code, lexer, HtmlFormatter(nowrap=True))}</pre>'


def _inline_formula(state: StateInline, silent: bool) -> bool:
    match = _IN_DOLLARS.match(state.src, state.pos, state.posMax)
    if match is None or _BETWEEN_PRICES.fullmatch(match[0]):
        return False
    if not silent:
        kind = "block" if match[1] == "$$" else "inline"
        html = f'<span class="math {kind}">{escape(match[2])}</span>'
        state.push("formula", "", 0).content = html
    state.pos = match.end()
    return True


_MARKDOWN = (
    MarkdownIt("commonmark", {"highlight": highlight})
    .enable(["table", "strikethrough"])
    .use(dollarmath_plugin, allow_labels=False)
    .use(amsmath_plugin)
)
# The plugin's own rule takes "$5 for each $x$" to begin with a formula.
_MARKDOWN.inline.ruler.at("math_inline", _inline_formula)
_MARKDOWN.add_render_rule("formula", lambda _, tokens, index, *rest: tokens[index].content)
# Every address is judged later, by `clean`, along with those in raw HTML.
_MARKDOWN.validateLink = lambda url: True  # type: ignore[method-assign]


@dataclass
class Passage:
    """A heading and the Markdown under it. Level 0 is text that comes before any heading."""

    level: int = 0
    heading: list[Token] = field(default_factory=list)
    body: list[Token] = field(default_factory=list)

    @property
    def title(self) -> list[Token]:
        """The heading's words, without the element around them."""
        return self.heading[1:2]


def passages(source: str) -> list[Passage]:
    """A Markdown cell, split at its headings."""
    found = [Passage()]
    tokens = iter(_MARKDOWN.parse(source))
    for token in tokens:
        if token.type == "heading_open" and token.level == 0:
            words, close = next(tokens), next(tokens)
            words.content = _EMPTY_ANCHOR.sub("", words.content)
            words.children = _MARKDOWN.parseInline(words.content)[0].children
            for child in words.children or []:
                if child.type == "html_inline":  # A title such as "The <b> tag" stays text.
                    child.type = "text"
            found.append(Passage(int(token.tag[1]), [token, words, close]))
        else:
            found[-1].body.append(token)
    return [passage for passage in found if passage.heading or passage.body]


def render(markdown: str | list[Token], origin: Origin) -> str:
    """Markdown, as source or as parsed, in safe HTML with its formulas typeset."""
    tokens = _MARKDOWN.parse(markdown) if isinstance(markdown, str) else markdown

    def formula(match: re.Match[str]) -> str:
        return typeset(unescape(match[3]).strip(), display=match[2] != "inline", where=str(origin))

    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return _FORMULA.sub(formula, clean(html, origin))


def clean(html: str, origin: Origin) -> str:
    """HTML without scripts, style sheets or links to other files, and with its images embedded."""
    images: list[str] = []

    def rewrite(_tag: str, name: str, value: str) -> str | None:
        if name == "src":
            images.append(value)
            return f"image-{len(images) - 1}"
        if name == "href" and not value.startswith(("http://", "https://", "mailto:")):
            return None
        return value

    policy = Policy(
        tags=frozenset(_TAGS.split()),
        attributes={"*": frozenset(_ATTRIBUTES.split())},
        url_schemes=frozenset({"http", "https", "mailto", "data", "attachment", "file"}),
        remove_with_content=frozenset({"script", "style"}),
        attribute_filter=rewrite,
        set_attributes={"a": {"target": "_blank"}},
    )
    html = sanitize(html, policy)
    for number, address in enumerate(images):
        html = html.replace(f'src="image-{number}"', f'src="{escape(_embed(address, origin))}"')
    return html


def data_address(kind: str, content: bytes | str) -> str:
    """A `data:` address. Text is taken as a notebook stores it: SVG as it is, the rest encoded."""
    if isinstance(content, str):
        if not content.lstrip().startswith("<"):
            return f"data:{kind};base64,{''.join(content.split())}"
        content = content.encode()
    return f"data:{kind};base64,{b64encode(content).decode()}"


def _embed(address: str, origin: Origin) -> str:
    if address.startswith("data:"):
        return address
    if address.startswith(("http:", "https:", "//")):
        print(
            f"{origin}: the image {address} is on the web, so it is left out. "
            "Save it beside the notebook and link to that file.",
            file=sys.stderr,
        )
        return data_address("image/svg+xml", _NOT_EMBEDDED)
    for kind, content in origin.attachments.get(unquote(address).partition(":")[2], {}).items():
        return data_address(kind, "".join(content))
    path = origin.notebook.parent / unquote(urlsplit(address).path)
    # Python 3.11 and 3.12 do not know WebP.
    kind = "image/webp" if path.suffix == ".webp" else mimetypes.guess_type(path.name)[0] or ""
    if not (kind.startswith("image/") and path.is_file()):
        raise LessonsError(
            f"{origin}: there is no image at {unquote(address)}. Put it there, or mend the link."
        )
    return data_address(kind, path.read_bytes())
