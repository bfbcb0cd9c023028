"""`lessons quiz`. Each export is read back by the fields that its platform's importer reads."""

import re
import shutil
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from tests.course import SMALL_COURSE, files_under, replace_in

EXAMPLE = SMALL_COURSE.parent / "around" / "homework" / "example"
AWKWARD = "<script>alert(1)</script> & &amp; ]]> $5 *é* {{ 7 * 7 }} =1+1 x<y"
TITLE = 'Sums / <b>"odds"</b> & ends'
# For each prompt, the choices with their reasons. The first is right.
QUESTIONS = {
    f"Question {n}: {AWKWARD}?": [
        (f"{n}.{k} {AWKWARD}", f"Why {n}.{k} {AWKWARD}") for k in range(4)
    ]
    for n in range(8)
}


def declare(questions):
    """Make these the questions of the course's one lesson."""
    lines = ["from lessons_lib.practice import Choice, Lesson", "lesson = Lesson()"]
    for n, (prompt, choices) in enumerate(questions.items()):
        made = [f"Choice({text!r}, {why!r}, {k == 0})" for k, (text, why) in enumerate(choices)]
        lines.append(f"lesson.question('q{n}', {prompt!r}, {', '.join(made[::-1])}, hints=['H'])")
    next(Path("course/practice").glob("[!_]*.py")).write_text("\n".join(lines), "utf-8")


@pytest.fixture
def quiz(lessons):
    """Exports a course whose one part is `sums`."""
    shutil.copytree(SMALL_COURSE, "course")
    settings = Path("course/course.toml")
    head, part = settings.read_text("utf-8").split("[[parts]]")
    listed = re.search(r"(?ms)^lessons = .*?\]", part)[0]
    settings.write_text(f"{head}[[parts]]\nname = 'sums'\ntitle = '{TITLE}'\n{listed}", "utf-8")
    declare(QUESTIONS)
    return lambda *words: lessons("quiz", "--course", "course", *words)


def words(html):
    page = BeautifulSoup(html, "html.parser")
    assert {tag.name for tag in page.find_all()} <= {"p", "code", "br"}
    return page.get_text()


def page(path):
    return BeautifulSoup(Path(path).read_text("utf-8"), "html.parser")


def canvas(name="sums"):
    with zipfile.ZipFile(f"quiz/{name}/answers/{name}-canvas.zip") as package:
        manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
        questions, settings = manifest.findall(".//{*}resource")
        assert questions.get("type") == "imsqti_xmlv1p2"
        assert questions.find("{*}dependency").get("identifierref") == settings.get("identifier")
        paths = [resource.find("{*}file").get("href") for resource in (questions, settings)]
        test, meta = (ElementTree.fromstring(package.read(path)) for path in paths)
    ident = test.find("{*}assessment").get("ident")
    assert paths[1] == f"{ident}/assessment_meta.xml" and meta.get("identifier") == ident
    return test.findall(".//{*}item"), meta


def moodle(name="sums"):
    return ElementTree.parse(f"quiz/{name}/answers/{name}-moodle.xml").findall("question")


def on_paper(letter):
    """Each question's prompt, with its choices by letter."""
    asked = {}
    for question in page(f"quiz/sums/papers/sums-{letter}.html").select(".questions > li"):
        choices = (choice.get_text().split(" ", 1) for choice in question.select("li"))
        asked[question.p.get_text()] = {mark.strip("()"): text for mark, text in choices}
    return asked


def expected():
    return {
        prompt: {text: (why, k == 0) for k, (text, why) in enumerate(choices)}
        for prompt, choices in QUESTIONS.items()
    }


def test_canvas_gets_each_choice_with_its_reason_and_weight(quiz):
    assert quiz() == 0
    items, meta = canvas()
    found = {}
    for item in items:
        reasons = {
            f.get("ident"): f.findtext(".//{*}mattext") for f in item.findall("{*}itemfeedback")
        }
        weights, shown = {}, {}
        for condition in item.findall(".//{*}respcondition"):
            choice = condition.findtext(".//{*}varequal")
            weights[choice] = condition.findtext("{*}setvar") == "100"  # The last one counts.
            for link in condition.findall("{*}displayfeedback"):
                shown[choice] = words(reasons[link.get("linkrefid")])
        found[words(item.findtext("{*}presentation/{*}material/{*}mattext"))] = {
            words(label.findtext(".//{*}mattext")): (shown[ident], weights[ident])
            for label in item.findall(".//{*}response_label")
            if (ident := label.get("ident"))
        }
        assert [f.text for f in item.findall(".//{*}fieldentry")] == [
            "multiple_choice_question",
            "1",
        ]
    assert found == expected()
    assert len({item.get("ident") for item in items}) == len(items)
    settings = [meta.findtext(f"{{*}}{tag}") for tag in ("title", "available", "shuffle_answers")]
    assert settings == [TITLE, "false", "true"]


def test_moodle_gets_each_choice_with_its_reason_and_weight(quiz):
    assert quiz() == 0
    category, *questions = moodle()
    path = re.split("(?<!/)/(?!/)", category.findtext("category/text"))
    assert [name.replace("//", "/").strip() for name in path] == ["$course$", "top", TITLE]
    found = {
        words(question.findtext("questiontext/text")): {
            words(answer.findtext("text")): (
                words(answer.findtext("feedback/text")),
                {"100": True, "0": False}[answer.get("fraction")],
            )
            for answer in question.findall("answer")
        }
        for question in questions
    }
    assert found == expected()
    assert {(q.get("type"), q.findtext("single"), q.findtext("hint/text")) for q in questions} == {
        ("multichoice", "true", "<p>H</p>")
    }


def test_the_key_fits_every_paper_and_no_two_agree_on_a_letter(quiz):
    assert quiz() == 0
    key, letters = page("quiz/sums/answers/sums-key.html"), []
    for version, grid in zip("ABCD", key.select(".letters"), strict=True):
        paper = on_paper(version)
        assert paper.keys() == QUESTIONS.keys()
        letters.append(dict(zip(paper, (box.b.text for box in grid.select("li")), strict=True)))
        for prompt, choices in paper.items():
            assert sorted(choices.values()) == [text for text, _ in QUESTIONS[prompt]]
            assert choices[letters[-1][prompt]] == QUESTIONS[prompt][0][0]
        printed = page(f"quiz/sums/papers/sums-{version}.html").select_one("header b").text
        assert printed == grid.find_previous("h2").text
    assert all({found[prompt] for found in letters} == set("abcd") for prompt in QUESTIONS)
    assert len({tuple(found) for found in letters}) == 4
    assert all(why in key.get_text() for choices in QUESTIONS.values() for _, why in choices)
    assert not key.select("script") and key.h1.text == TITLE


def test_the_papers_hold_no_trace_of_the_answers_and_git_ignores_it_all(quiz):
    assert quiz() == 0
    papers = files_under(Path("quiz/sums/papers"))
    assert sorted(map(str, papers)) == [f"sums-{letter}.html" for letter in "ABCD"]
    assert not any(b"Why " in paper or b"<script" in paper for paper in papers.values())
    choices = page("quiz/sums/papers/sums-A.html").select(".choices > li")
    assert len({re.sub(r"\(.\)|\d", "", str(choice)) for choice in choices}) == 1
    assert Path("quiz/sums/.gitignore").read_text() == "*\n"


def test_a_second_run_repeats_the_first_and_leaves_no_stale_paper(quiz):
    assert quiz() == quiz("--out", "again") == 0
    assert files_under(Path("quiz")) == files_under(Path("again"))
    first = list(on_paper("B").items())
    assert quiz("--versions", 2) == 0
    assert len(files_under(Path("quiz/sums/papers"))) == 2
    assert list(on_paper("B").items()) == first
    assert quiz("--seed", 1) == 0
    assert list(on_paper("B").items()) != first


def test_an_edited_paper_is_not_replaced(quiz):
    assert quiz() == 0
    replace_in(Path("quiz/sums/papers/sums-C.html"), "Circle", "Tick")
    before = files_under(Path("quiz"))
    assert "sums-C.html was changed" in quiz("--seed", 1)
    assert files_under(Path("quiz")) == before


@pytest.mark.parametrize(
    "last", ["None of the above.", "Both (a) and (b).", "All of these", "A and B"]
)
def test_choices_that_refer_to_each_other_keep_their_order(quiz, capsys, last):
    declare({"Which?": [(last, "."), ("Two", "."), ("One", ".")], "Is `f(a)` odd?": [("Y", ".")]})
    assert quiz() == 0
    assert re.findall(r"q\d", capsys.readouterr().out) == ["q0"]
    assert all(on_paper(v)["Which?"] == {"a": "One", "b": "Two", "c": last} for v in "ABCD")
    assert [q.findtext("shuffleanswers") for q in moodle()[1:]] == ["false", "true"]
    assert canvas()[1].findtext("{*}shuffle_answers") == "false"


def test_code_and_line_breaks_are_kept_and_a_control_character_is_harmless(quiz):
    declare({"Is `a < b`\nso \x08?": [("Yes", "."), ("No", ".")]})
    assert quiz() == 0
    html = "<p>Is <code>a &lt; b</code><br>so \ufffd?</p>"
    assert moodle()[1].findtext("questiontext/text") == html
    assert canvas()[0][0].findtext(".//{*}mattext") == html


def test_an_assignment_gives_its_questions_with_their_points(lessons):
    shutil.copytree(EXAMPLE, "mine")
    replace_in(Path("mine/assignment.toml"), "start = { points = 1", "start = { points = 2.5")
    assert lessons("quiz", "mine") == 0
    (item,), meta = canvas("example")
    assert item.get("title") == "hotter-start"
    assert meta.findtext("{*}points_possible") == moodle("example")[1].findtext("defaultgrade")
    assert item.findall(".//{*}fieldentry")[1].text == meta.findtext("{*}points_possible") == "2.5"


def test_what_cannot_be_exported_is_named_and_nothing_is_written(quiz, lessons):
    assert "no part 'sum'. Choose from sums" in quiz("--part", "sum")
    assert "not both" in quiz(EXAMPLE)
    assert "not an assignment" in lessons("quiz", "course")
    assert "Two quizzes would be called example" in lessons("quiz", EXAMPLE, EXAMPLE)
    declare({})
    assert "no concept questions" in quiz()
    assert "The part sums has no" in quiz("--part", "sums")
    assert not Path("quiz").exists()
