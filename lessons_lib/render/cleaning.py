"""A notebook's own HTML, made safe: it runs nothing, fetches nothing and says what it left out."""

import mimetypes
import re
from html import escape, unescape
from urllib.parse import unquote, unquote_to_bytes, urlsplit

import nh3

from lessons_lib.render import formulas
from lessons_lib.render.code import highlight
from lessons_lib.render.context import Context, embedded, stored_picture

_TAGS = """a abbr b blockquote br caption center cite code col colgroup dd del details div dl dt em
    figcaption figure font h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre q s samp small span
    strike strong sub summary sup table tbody td tfoot th thead tr tt u ul var"""
_ATTRIBUTES = "align alt class color colspan height href rowspan src start style title width"
# Nothing that could move an element, make its text too small, or name an address.
_STYLES = "background-color color font-style font-weight text-align text-decoration"
_NEEDS_A_BROWSER = {
    "iframe": "An embedded page", "object": "An embedded file", "embed": "An embedded file",
    "video": "A video", "audio": "A sound", "canvas": "A drawing made by a script",
}  # fmt: skip
_EMBEDDED = re.compile(
    rf"<({'|'.join(_NEEDS_A_BROWSER)})\b[^>]*>(?:[\s\S]*?</\1>)?", re.IGNORECASE | re.ASCII
)
_SVG = re.compile(
    rf"{formulas.VERBATIM} | (?P<svg><svg\b[\s\S]*?</svg>(\s*</svg>)*)",
    re.VERBOSE | re.MULTILINE,
)
# The sanitiser writes every tag in one form, so patterns can be trusted from there on.
_PIECE = re.compile(
    r"""<pre><code(?:\ class="language-(?P<language>[^"]*)")?>(?P<block>[^<]*)</code></pre>
    | (?P<code><code>[^<]*</code>)
    | <(?P<tag>/?\w+)(?P<attributes>(?:\ [\w-]+="[^"]*")*)>
    | [^<]+""",
    re.VERBOSE,
)


def _only_our_classes(_tag: str, name: str, value: str) -> str | None:
    if name != "class":
        return value
    return next(iter(re.findall(r"^notice$|^language-[\w+-]+$|^alert\b", value)), None)


_CLEANER = nh3.Cleaner(
    tags=set(_TAGS.split()),
    clean_content_tags={"script", "style", "button", "select", "textarea", "title"},
    attributes={"*": set(_ATTRIBUTES.split())},
    attribute_filter=_only_our_classes,
    filter_style_properties=set(_STYLES.split()),
    url_schemes={"http", "https", "mailto", "data", "attachment", "file"},
    link_rel=None,
)


def svg_as_images(text: str) -> str:
    """Each drawing that is written out in the text, as an image, in which no script can run."""

    def image(found: re.Match[str]) -> str:
        if not (svg := found["svg"]):
            return found[0]
        if "xmlns=" not in svg.partition(">")[0]:
            svg = svg.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)
        title = re.search(r"<title>([^<]*)", svg)
        address = embedded("image/svg+xml", svg.encode(errors="replace"))
        return f'<img src="{address}" alt="{escape(title[1] if title else "A drawing")}">'

    return _SVG.sub(image, text) if "<svg" in text else text


def clean(html: str, context: Context) -> str:
    """Safe HTML, with its code highlighted, its images stored and its hidden formulas typeset."""

    def notice(found: re.Match[str]) -> str:
        what = _NEEDS_A_BROWSER[found[1].lower()]
        return context.notice(f"{what} is left out here: see the notebook.")

    html = _CLEANER.clean(_EMBEDDED.sub(notice, html).encode(errors="replace").decode())
    return _PIECE.sub(lambda piece: _finished(piece, context), html)


def _finished(piece: re.Match[str], context: Context) -> str:
    if piece["block"] is not None:
        return highlight(formulas.restore(unescape(piece["block"])), piece["language"] or "text")
    if piece["code"]:
        return f"<code>{escape(formulas.restore(unescape(piece[0][6:-7])))}</code>"
    if not piece["tag"]:
        return formulas.show(piece[0], context)
    if not piece["attributes"] and piece["tag"] != "img":
        return piece[0]
    pairs = re.findall(r'([\w-]+)="([^"]*)"', piece["attributes"])
    attributes = {name: formulas.restore(unescape(value)) for name, value in pairs}
    address, source = attributes.pop("href", ""), attributes.pop("src", "")
    if piece["tag"] == "img":
        try:
            attributes["src"] = context.store(*_image(source, context))
        except LookupError as missing:
            return context.notice(*missing.args)
    elif address.startswith(("http://", "https://", "mailto:")):
        attributes |= {"href": address, "target": "_blank", "rel": "noopener"}
    elif address and not re.match(r"[^/#?]*:", address) and (moved := context.link(address)):
        attributes["href"] = moved
    written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    return f"<{piece['tag']}{written}>"


def _image(address: str, context: Context) -> tuple[str, bytes]:
    """An image's type and content. A LookupError holds what is missing, and the remedy."""
    if address.lower().startswith(("http:", "https:", "//")):
        raise LookupError(
            f"The image {address} is on the web, so it is left out.",
            "Save it beside the notebook and link to that file.",
        )
    name = unquote(address)
    try:
        if given := re.match(r"data:(image/[\w+.-]+)([^,]*),(.*)", address, re.DOTALL):
            encoded = given[2].endswith("base64")
            return given[1], stored_picture(given[3]) if encoded else unquote_to_bytes(given[3])
        for kind, content in context.attachments.get(name.partition(":")[2], {}).items():
            if kind.startswith("image/"):
                return kind, stored_picture(content)
        path = context.notebook.parent / unquote(urlsplit(address).path)
        # Python 3.11 and 3.12 do not know WebP.
        kind = "image/webp" if path.suffix == ".webp" else mimetypes.guess_type(path.name)[0] or ""
        if kind.startswith("image/") and path.is_file():
            return kind, path.read_bytes()
    except (ValueError, TypeError, OSError):
        raise LookupError(f"The image {name[:60]} cannot be read.", "Insert it again.") from None
    raise LookupError(f"There is no image at {name[:200]}.", "Put it there, or mend the link.")
