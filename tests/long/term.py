"""A whole term, from installed wheels and by the docs: a teacher, three students and a homework.

    python -m tests.long.term VERSIONS.txt

VERSIONS.txt pins Colab's packages. Needs uv, Python 3.13 and the real data. The site is
served on loopback. The hub's student gets the recipe's start line and settings, and
`tests.long.classroom` runs the hub itself. Every command is printed with what it said.
"""

import html
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote
from urllib.request import urlopen
from zipfile import ZipFile

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from traitlets.config import Config

from lessons_lib.archives import zip_bytes
from lessons_lib.data.sources import data_folder
from lessons_lib.notebook_file import notebook_bytes, parse_notebook, read_notebook
from tests.course import COURSE, files_under, replace_in
from tests.grading.classroom import canvas_roster, marks_in, moodle_roster, rows_of, table
from tests.long.colab_route import Machine
from tests.site.look import served

ROOT = COURSE.folder.parent
FIRST, KEPT, OWN = "00_start_here.ipynb", "02_fitting_a_line.ipynb", "Thé chaud.ipynb"
TEACHER, TITLE = "Mme Œ & <Cie>", "Statistique d'été"
EXERCISE = """

@lesson.exercise(
    "oldest-year",
    praise="That bike has seen some roads.",
    hints=["Which column has the years?", "`.min()` gives the least."],
    mistakes=[Mistake("newest", "That is the newest.", lambda bikes: bikes["year"].max())],
)
def oldest_year(bikes):
    oldest_year = bikes["year"].min()
    return oldest_year
"""
ANSWERS = {
    "typical_price = ...": 'typical_price = bikes.query("year >= 2015").selling_price.median()',
    "oldest_year = ...": "oldest_year = min(bikes.year)  # déjà vu",
}
WELL = {
    "first_gap = ...": "first_gap = cup.celsius[0] - room",
    "line = (..., ...)": "line = np.polyfit(cup.minutes, np.log(cup.celsius - room), 1)",
    "half_life = ...": "half_life = np.log(0.5) / line[0]",
    "return ...": "return ((observed - predicted) ** 2).mean() ** 0.5",
    '"hotter-start", ""': '"hotter-start", "c"',
    "Write your answer here, on as many lines as you like.": "=A constant share gives a line.",
}
BADLY = {
    "first_gap = ...": "first_gap = room - cup.celsius[0]",
    "line = (..., ...)": "line = np.polyfit(cup.minutes, np.log10(cup.celsius - room), 1)",
    "half_life = ...": WELL["half_life = ..."],  # Right, from the wrong line
    '"hotter-start", ""': '"hotter-start", "a"',
}
CLASS = [
    ("Élève, Portable", "11", "laptop1"),
    ("O'Hub, Ünï", "12", "hub2"),
    ("Colab, 学生", "13", "colab3"),
    ("Absent, Always", "14", "absent4"),
]


class Person:
    """A terminal with nothing of the checkout, and by default no `lessons` on its PATH."""

    def __init__(self, name, home, env, **settings):
        self.name, self.folder, self.programs = name, home, env / "bin"
        home.mkdir()
        self.variables = {
            "HOME": str(home),
            "PATH": "/usr/bin:/bin",
            "LESSONS_DATA": str(data_folder()),
            "OPENBLAS_NUM_THREADS": "1",
        } | settings

    def types(self, line, *, fails=False):
        done = subprocess.run(
            line, shell=True, cwd=self.folder, env=self.variables, text=True,
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
        )  # fmt: skip
        print(f"\n{self.name}$ {line}\n{done.stdout}".rstrip(), flush=True)
        assert bool(done.returncode) == fails and "Traceback" not in done.stdout
        return done.stdout

    def follows(self, message, word):
        """Type the command that a message gave, exactly as it stands."""
        return self.types(re.search(f"`([^`]*{word}[^`]*)`", message)[1])

    def runs_all(self, path):
        """Run a notebook and save it. Gives what it shows."""
        command = [self.programs / "jupyter-execute", "--inplace", path]
        subprocess.run(command, env=self.variables, check=True, capture_output=True)
        return shown(read_notebook(path))

    def runs_unsaved(self, source):
        path = self.folder / "my-lessons/Untitled.ipynb"
        path.write_bytes(notebook_bytes(new_notebook(cells=[new_code_cell(source)])))
        said = self.runs_all(path)
        path.unlink()
        return said

    def progress(self):
        return self.runs_unsaved("from lessons_lib import tally; tally(whole_course=True)")


def install(env, wheel):
    subprocess.run(["uv", "venv", "--quiet", "--python", sys.executable, env], check=True)
    subprocess.run(["uv", "pip", "install", "--quiet", "--python", env, wheel], check=True)


def fetch(address):
    with urlopen(address) as response:
        return response.read()


def shown(notebook):
    outputs = (output for cell in notebook["cells"] for output in cell.get("outputs", []))
    return "\n".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs)


def typed_in(notebook, changes):
    for old, new in changes.items():
        (cell,) = (cell for cell in notebook["cells"] if old in cell["source"])
        cell["source"] = cell["source"].replace(old, new)
    return notebook


def edit(path, changes, added=(), above="Can you stop"):
    notebook = typed_in(read_notebook(path), changes)
    if added:
        at = next(at for at, cell in enumerate(notebook["cells"]) if above in cell["source"])
        notebook["cells"][at:at] = added
    path.write_bytes(notebook_bytes(notebook))


def make_the_course(teacher, address):
    home = teacher.folder
    teacher.types("lessons new 'cours d’été' --copy && lessons new small")
    assert "already there" in teacher.types("lessons new 'cours d’été'", fails=True)
    assert "packaged course" in teacher.types("lessons pack")  # She has not gone to its folder.
    course = teacher.folder = home / "cours d’été"
    settings = course / "course.toml"
    replace_in(settings, 'teacher = ""', f'teacher = "{TEACHER}"')
    replace_in(settings, f'title = "{COURSE.title}"', f'title = "{TITLE}"')
    replace_in(settings, 'address = ""', f'address = "{address}"')
    for lesson in COURSE.lessons:
        if lesson.name not in (FIRST, KEPT):
            replace_in(settings, f'"{lesson.name}",', "")

    # A lesson of her own, with a data file.
    for name in ("{}.ipynb", "practice/{}.py"):
        shutil.copy(home / "small" / name.format("cooling_tea"), course / name.format(OWN[:-6]))
    shutil.copytree(home / "small/data", course / "data")
    replace_in(settings, "files = [", 'files = ["data", ')
    with settings.open("a", encoding="utf-8") as file:
        file.write(f'\n[[parts]]\nname = "thé"\nlessons = ["{OWN}"]\n')
    with (course / f"practice/{FIRST[:-6]}.py").open("a", encoding="utf-8") as file:
        file.write(EXERCISE)
    prompt = new_markdown_cell("### Exercise: the oldest bike\n\nFind its model year.")
    stub = new_code_cell('oldest_year = ...\n\nexercise("oldest-year").check(oldest_year)')
    edit(course / FIRST, {}, [prompt, stub])

    said = teacher.types("lessons check", fails=True)
    assert said.count("--drop-links") == 2
    teacher.follows(said, "--drop-links")
    assert "No link" in teacher.follows(said, "--drop-links")
    for name in re.findall(r"\d\d-[a-z-]+", re.search("no lesson of .*", said)[0]):
        replace_in(settings, f'"{name}",', "")
    teacher.types(f"lessons refresh {FIRST}")
    assert teacher.follows(said, "--store").count(": passes") == 3

    teacher.types("lessons slides --core && lessons slides --handout && lessons quiz")
    decks = {path.name: path.read_text("utf-8") for path in course.glob("slides/build/*.html")}
    assert len(decks) == 4 and "thé-handout.html" in decks
    assert all(html.escape(TEACHER) in deck for deck in decks.values())


def publish(teacher, site, hub):
    teacher.types(f"lessons site --out {shlex.quote(str(site))}")
    teacher.types(f"lessons pack --out {shlex.quote(hub.variables['ZIP'])}")


def laptop_student(scratch, address):
    """Installs by the site's own page, though with uv for pip. Gives the line that starts."""
    lines = re.search(r">(python3 .*?)</pre>", fetch(f"{address}run.html").decode(), re.DOTALL)[1]
    _, pip, start = html.unescape(lines).splitlines()
    laptop = Person("laptop", scratch / "Élève Un", scratch / "Élève Un/.venv")
    install(laptop.programs.parent, pip.split()[-1])
    return laptop, start


def hub_student(scratch):
    """Gives the student, and what the recipe runs before their server."""
    os.environ.update(COURSE_HOME=str(scratch / "opt"), HUB_ADDRESS="https://hub.example.edu")
    recipe = runpy.run_path(str(ROOT / "docs/jupyterhub_config.py"), {"get_config": Config})
    spawner = recipe["c"].Spawner
    shutil.copytree(data_folder(), spawner.environment["LESSONS_DATA"])
    assert spawner.cmd[-1].startswith(recipe["START"])
    return Person("hub", scratch / "hub2", scratch / "opt/env", **spawner.environment), recipe[
        "START"
    ]


def work(student):
    path = student.folder / "my-lessons" / FIRST
    edit(path, ANSWERS, [new_code_cell("mine = bikes.year.median()  # à moi")])
    assert "Solved: 2 of 3" in student.runs_all(path)
    student.runs_unsaved('from lessons_lib import question; question("00-fair-test").check("b")')
    assert "Start here: 3 of 3" in student.progress()


def page_that_opens(laptop, start):
    line = f"exec {start} -- --no-browser --allow-root --ip=127.0.0.1"
    with subprocess.Popen(
        line, shell=True, cwd=laptop.folder, env=laptop.variables, text=True, stderr=subprocess.PIPE
    ) as lab:
        pattern = r"(http://127.0.0.1:\d+)/lab/tree/(.*)\?"
        server, page = next(m.groups() for said in lab.stderr if (m := re.search(pattern, said)))
        for _ in range(60):  # JupyterLab misses a signal that comes before it is serving.
            with suppress(OSError):
                fetch(f"{server}/api")
                break
            time.sleep(0.5)
        lab.terminate()
        lab.communicate()
    return page


def correct(teacher):
    course = teacher.folder
    edit(course / FIRST, {"Find its model year.": "Find the model year of the oldest bike."})
    edit(course / FIRST, {"oldest_year = ...": "oldest_year = ...  # one number"})
    replace_in(course / f"practice/{FIRST[:-6]}.py", "seen some roads", "seen many roads")
    replace_in(course / "course.toml", f'"{KEPT}",', "")
    (course / "data/à lire.txt").write_text("Degrees Celsius.\n", "utf-8")
    teacher.types("lessons refresh --drop-links && lessons check")


def has_the_correction(student):
    assert "Start here: 3 of 3" in student.progress()
    folder = student.folder / "my-lessons"
    text = "\n".join(cell["source"] for cell in read_notebook(folder / FIRST)["cells"])
    for words in (*ANSWERS.values(), "à moi", "year of the oldest bike", "# one number"):
        assert text.count(words) == 1, words
    said = student.runs_all(folder / FIRST)
    assert "seen many roads" in said and "Solved: 3 of 3" in said
    assert (folder / "data/à lire.txt").exists() and (folder / KEPT).exists()


def do_homework(teacher, laptop, hub, colab):
    """Gives what each student hands in."""
    teacher.types("lessons homework homework/example && lessons homework homework/example")
    hand_out, files = teacher.folder / "hand-outs/example.ipynb", []
    for student, (*_, login), answers in zip((laptop, hub), CLASS, (WELL, BADLY), strict=False):
        path = Path(shutil.copy(hand_out, student.folder / "devoir n° 1.ipynb"))
        edit(path, answers | {'STUDENT = ""': f'STUDENT = " {login.upper()}"'})
        print(f"\n{student.name} sees:\n{student.runs_all(path)}")
        files.append(path.read_bytes())
    colab.forget_the_course()
    notebook = typed_in(read_notebook(hand_out), WELL | {'STUDENT = ""': 'STUDENT = "colab3"'})
    return [*files, notebook_bytes(colab.run("homework", notebook))]


def mark(teacher, files):
    course, handed_in = teacher.folder, list(zip(CLASS, files, strict=False))
    canvas = {f"name_{id}_9{id}_devoir n° 1-1.ipynb": file for (_, id, _), file in handed_in}
    moodle = {f"{n}_{id}_assignsubmission_file_/é.ipynb": file for (n, id, _), file in handed_in}
    for platform, zipped, roster, rows, column in [
        ("canvas", "submissions.zip", "2027-01-02T1200_Grades-Été.csv", canvas_roster(CLASS), -1),
        ("moodle", "ÉTÉ-Devoir 1-77.zip", "Grades-ÉTÉ-Devoir 1--77.csv", moodle_roster(CLASS), 4),
    ]:
        (course / zipped).write_bytes(zip_bytes(canvas if platform == "canvas" else moodle))
        (course / roster).write_bytes(table(rows))
        line = f"lessons grade homework/example '{zipped}' --roster '{roster}' --out '{platform} é'"
        teacher.types(line)
        marks = marks_in(out := course / f"{platform} é")
        teacher.types(line)
        assert marks_in(out) == marks
        header, *rows = rows_of(out / f"{platform}-marks.csv")
        print(*map(",".join, [header, *rows]), sep="\n")
        rows = rows[platform == "canvas" :]  # Below Points Possible
        out_of_ten = 10 if platform == "moodle" else 1
        grades = [row[column] and float(row[column]) / out_of_ten for row in rows]
        # The written answer waits for a marker. The second earns only its follow-through.
        assert grades == [8, 2, 8] + [""] * (platform == "moodle"), grades
        with ZipFile(out / f"{platform}-feedback.zip") as feedback:
            assert len(feedback.namelist()) == 3


def nothing_private_is_out(teacher, site):
    teacher.types("git init --quiet && git add .")
    listed = teacher.types("git -c core.quotepath=off ls-files | cut -d/ -f1 | sort -u")
    assert not re.search("homework|canvas|moodle|Grades|zip|quiz|hand-outs", listed)
    for path, content in files_under(site).items():
        if path.suffix in (".zip", ".whl"):
            with ZipFile(site / path) as archive:
                content = b"".join(map(archive.read, archive.namelist()))
        assert b"half-for-log-two" not in content, path


def main(versions, scratch):
    subprocess.run(["uv", "build", "--quiet", "--wheel", "--out-dir", scratch, ROOT], check=True)
    install(env := scratch / "opt/env", next(scratch.glob("*.whl")))
    teacher = Person("teacher", scratch / "teacher", env, PATH=f"{env}/bin:/usr/bin:/bin")
    hub, log_in = hub_student(scratch)
    colab = Machine(scratch / "colab", versions)

    with served(site := scratch / "site") as address:
        make_the_course(teacher, address)
        publish(teacher, site, hub)
        assert html.escape(TEACHER) in fetch(address).decode()

        laptop, start = laptop_student(scratch, address)
        assert f"`{start}`" in laptop.types(start.replace(" start ", " update "), fails=True)
        assert "--course" in laptop.types(start.replace("--course ", ""), fails=True)
        assert "3 added" in laptop.types(f"{start.rstrip('/')} --no-lab")
        assert "3 added" in hub.types(log_in)
        for student in (laptop, hub):
            work(student)
        before = files_under(hub.folder / "my-lessons")
        assert "up to date" in hub.types(log_in)
        assert files_under(hub.folder / "my-lessons") == before
        assert "Solved: 0 of 2" in laptop.runs_all(laptop.folder / "my-lessons" / OWN)
        assert page_that_opens(laptop, start) == quote(OWN)

        downloaded = parse_notebook(fetch(f"{address}colab/{FIRST}"), Path(FIRST))
        in_drive = colab.run("monday", typed_in(downloaded, ANSWERS))
        assert "Solved: 2 of 3" in shown(in_drive)
        own = parse_notebook(fetch(f"{address}colab/{quote(OWN)}"), Path(OWN))
        assert "Solved: 0 of 2" in shown(colab.run("tuesday", own))

        correct(teacher)
        publish(teacher, site, hub)
        said = laptop.types(f"{start} --no-lab")
        assert "no longer in the course" in laptop.follows(said, "update")
        assert "up to date" in laptop.follows(said, "update")
        assert page_that_opens(laptop, start) == quote(OWN)
        hub.types(log_in)
        for student in (laptop, hub):
            has_the_correction(student)
        colab.forget_the_course()
        said = shown(colab.run("a week later", in_drive))
        assert "Solved: 2 of 3" in said and "seen many roads" in said

        mark(teacher, do_homework(teacher, laptop, hub, colab))
        publish(teacher, site, hub)
        nothing_private_is_out(teacher, site)
    assert "Carrying on" in laptop.types(f"{start} --no-lab")  # The site has gone.
    print("\nThe term went as the docs say.")


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]).resolve(), Path(temporary))
