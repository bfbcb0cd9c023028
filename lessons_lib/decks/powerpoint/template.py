"""An empty presentation: the institution's template, or a plain one in the course's colour."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER as KIND
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from lessons_lib.decks.look import Look
from lessons_lib.errors import LessonsError

TITLES = (KIND.TITLE, KIND.CENTER_TITLE)
CONTENTS = (KIND.OBJECT, KIND.BODY, KIND.SUBTITLE)
_MARGINS = (KIND.DATE, KIND.FOOTER, KIND.SLIDE_NUMBER)
_NO_WIDER_THAN_ARIAL = re.compile(
    r"Arial( Narrow)?|Helvetica|Calibri.*|Aptos.*|Times.*|Liberation.*"
)
_COVER_TITLE = f'<a:lvl1pPr {nsdecls("a")}><a:defRPr sz="4800"/></a:lvl1pPr>'
_MOST_BYTES = 200_000_000
# Left, top, width and height in points, on a slide of 960 by 540.
_PLAIN_BOXES = {
    KIND.TITLE: (42, 20, 876, 64),
    KIND.BODY: (42, 88, 876, 414),
    KIND.FOOTER: (42, 508, 620, 24),
    KIND.DATE: (670, 508, 90, 24),
    KIND.SLIDE_NUMBER: (868, 508, 50, 24),
    KIND.CENTER_TITLE: (72, 120, 816, 150),
    KIND.SUBTITLE: (72, 280, 816, 210),
}


@dataclass(frozen=True)
class Template:
    """A presentation with no slides, and the layouts to use. python-pptx has few types to offer."""

    presentation: Any
    cover: Any
    content: Any
    wider: float  # How much wider than Arial its fonts may be


def read_template(path: Path) -> Template:
    """The template in a .pptx or .potx file, without any slides that it holds."""
    content = path.read_bytes()
    try:
        if sum(item.file_size for item in ZipFile(BytesIO(content)).infolist()) > _MOST_BYTES:
            raise LessonsError(f"{path} holds over 200 MB. Delete its slides, and try again.")
        # A .potx differs only in the type that it declares.
        presentation = _opened(
            content,
            "[Content_Types]",
            lambda xml: xml.replace("template.main", "presentation.main"),
        )
    except LessonsError:
        raise
    except Exception:  # The errors of zip files, XML and python-pptx share no narrower class.
        raise LessonsError(
            f"{path} is not a PowerPoint file. Save the template as .pptx or .potx."
        ) from None
    for slide in presentation.element.xpath("p:sldIdLst/p:sldId"):
        presentation.part.drop_rel(slide.rId)
        slide.getparent().remove(slide)
    for list_of_slides in presentation.element.xpath(
        "p:custShowLst | p:extLst/p:ext[*[local-name()='sectionLst']]"
    ):
        list_of_slides.getparent().remove(list_of_slides)
    return _with_layouts(presentation, str(path))


def plain_template(look: Look) -> Template:
    """python-pptx's own template, made 16:9 and given the course's colour."""

    def themed(xml: str) -> str:
        xml = re.sub(r'(<a:accent1>\s*<a:srgbClr val=")\w+', rf"\g<1>{look.ink[1:]}", xml)
        return xml.replace('"Calibri"', '"Arial"')

    file = BytesIO()
    Presentation().save(file)
    presentation = _opened(file.getvalue(), "ppt/theme/", themed)
    presentation.slide_width, presentation.slide_height = Pt(960), Pt(540)
    presentation.element.sldSz.attrib.pop("type", None)
    master, (cover, *others) = presentation.slide_master, presentation.slide_layouts
    for layout in others:
        for x in layout.element.xpath(".//p:sp//a:off | .//p:sp//a:xfrm/a:ext"):
            name = "x" if "x" in x.attrib else "cx"
            x.set(name, str(int(x.get(name)) * 4 // 3))
    for shape in [*master.placeholders, *list(cover.placeholders)[:2]]:
        box = _PLAIN_BOXES[shape.placeholder_format.type]
        shape.left, shape.top, shape.width, shape.height = map(Pt, box)
        for style in shape.element.xpath(".//a:lvl1pPr[@algn='ctr']"):
            style.set("algn", "l")
    (title,) = master.element.xpath("p:txStyles/p:titleStyle/a:lvl1pPr")
    title.set("algn", "l")
    master.element.xpath("p:txStyles/p:titleStyle//a:defRPr")[0].attrib.update(
        {"sz": "3000", "b": "1"}
    )
    master.element.xpath("p:txStyles/p:titleStyle//a:schemeClr")[0].set("val", "accent1")
    placeholder(cover, TITLES).element.xpath(".//a:lstStyle")[0].append(parse_xml(_COVER_TITLE))
    for faint in cover.element.xpath(".//a:tint") + master.element.xpath(".//a:tint"):
        faint.getparent().remove(faint)
    return _with_layouts(presentation, "The plain template")


def placeholder(holder: Any, kinds: tuple[KIND, ...]) -> Any:
    """The largest placeholder of these kinds on a slide or a layout, or None."""
    found = [shape for shape in holder.placeholders if shape.placeholder_format.type in kinds]
    if len(found) == 1:  # A size that is inherited is slow to look up.
        return found[0]
    return max(found, key=lambda shape: (shape.width or 0) * (shape.height or 0), default=None)


def _opened(content: bytes, part: str, change: Callable[[str], str]) -> Any:
    """The presentation in a file, after a change to the parts whose names begin with `part`."""
    changed = BytesIO()
    with ZipFile(BytesIO(content)) as old, ZipFile(changed, "w") as new:
        for name in old.namelist():
            data = old.read(name)
            new.writestr(name, change(data.decode()) if name.startswith(part) else data)
    return Presentation(changed)


def _with_layouts(presentation: Any, name: str) -> Template:
    """Layouts are known by their placeholders, since their names and order differ."""
    usable = [
        layout
        for master in presentation.slide_masters
        for layout in master.slide_layouts
        if placeholder(layout, TITLES) and placeholder(layout, CONTENTS)
        if not layout.element.xpath(".//p:ph[@orient='vert']")
    ]

    def suitability(layout: Any) -> tuple[bool, bool, bool]:
        kinds = [shape.placeholder_format.type for shape in layout.placeholders]
        box = placeholder(layout, CONTENTS)
        is_large = box.height > presentation.slide_height * 0.4
        return is_large, sum(kind not in _MARGINS for kind in kinds) == 2, KIND.OBJECT in kinds

    content = max(usable, key=suitability, default=None)
    if content is None or placeholder(content, CONTENTS).height < presentation.slide_height / 4:
        raise LessonsError(
            f"{name} has no layout with a title and a large box for content. "
            "Add one in PowerPoint, under View, Slide Master."
        )
    covers = (
        layout for layout in usable if placeholder(layout, (KIND.SUBTITLE, KIND.CENTER_TITLE))
    )
    theme = content.slide_master.part.part_related_by(RELATIONSHIP_TYPE.THEME).blob.decode()
    fonts = re.findall(r'Font>\s*<a:latin typeface="([^"]*)', theme)
    fonts += content.slide_master.element.xpath("p:txStyles//a:latin/@typeface")
    known = all(_NO_WIDER_THAN_ARIAL.fullmatch(font) or font.startswith("+") for font in fonts)
    return Template(presentation, next(covers, content), content, 1.02 if known else 1.18)
