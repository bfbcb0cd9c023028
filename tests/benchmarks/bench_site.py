"""Building the site again after an edit, against Sphinx with MyST-NB. Needs uv."""

import shutil
import subprocess
import sys
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.timing import side_by_side
from tests.course import COURSE
from tests.lab import LESSONS

SETTINGS = 'extensions = ["myst_nb"]\nmyst_enable_extensions = ["dollarmath"]\n'
NO_RUNNING = ["-D", "nb_execution_mode=off"]
run = partial(subprocess.run, check=True, capture_output=True)

with TemporaryDirectory() as temporary:
    scratch, edits = Path(temporary), count()
    run(["uv", "venv", "--python", sys.executable, scratch / "env"])
    packages = ["myst-nb", "sphinx-book-theme"]
    run(["uv", "pip", "install", "--compile-bytecode", "--python", scratch / "env", *packages])
    sphinx = [scratch / "env/bin/sphinx-build", "-q", ".", "../out", *NO_RUNNING]
    contenders, lesson = {}, COURSE.lessons[len(COURSE.lessons) // 2]
    for name, command in {
        "lessons site": [*LESSONS, "site", "--out", "../out"],
        "Sphinx, default theme, no running": sphinx,
        "Sphinx, book theme, no running": [*sphinx, "-D", "html_theme=sphinx_book_theme"],
    }.items():
        folder = shutil.copytree(COURSE.folder, scratch / name / "course")
        (folder / "conf.py").write_text(SETTINGS)
        (folder / "index.md").write_text("# Course\n\n```{toctree}\n:glob:\n\n*\n```\n")

        def edit_and_build(words, folder=folder, command=command):
            edited = lesson.read_bytes().replace(words, words + b" %d" % next(edits))
            assert edited != lesson.read_bytes()
            (folder / lesson.name).write_bytes(edited)
            run(command, cwd=folder)

        contenders[name] = edit_and_build
    for kind, words in {"a sentence": b"You will", "a heading": b"## Takeaways"}.items():
        edited = {name: partial(build, words) for name, build in contenders.items()}
        side_by_side(f"The site, built again after an edit to {kind}", edited, repeats=9)
