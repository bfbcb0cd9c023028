"""Install the committed course by each route, and use it from outside the checkout.

    python -m tests.long.installs [ROUTE...]

Needs git, uv, micromamba and the real data. Each route runs `lessons start --no-lab`,
`lessons check` and `lessons slides`. `tests.long.colab_route` is the route for Colab's versions.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from lessons_lib.files import shipped

ROOT = shipped("notebooks").parent
CONDA = "micromamba create --yes --quiet --prefix {env}"
VENV = "uv venv --quiet --python {python} {env}"
INSTALL = "uv pip install --quiet --compile-bytecode --python {env}"
ROUTES = {
    "wheel": ["uv build --quiet --out-dir dist {clone}", VENV, INSTALL + " {wheel}"],
    "git": [VENV, INSTALL + " git+{clone_url}"],
    "lowest": [VENV, INSTALL + " --resolution lowest-direct -r {clone}/pyproject.toml {clone}"],
    "conda": [CONDA + " --file {clone}/environment.yml"],
    "python-3.15": [CONDA + " --channel conda-forge python=3.15", INSTALL + " {clone}"],
}
VERSIONS = """import sys; from importlib.metadata import version
names = "numpy", "pandas", "statsmodels", "matplotlib", "scikit-learn", "jupyterlab"
print("Python", sys.version.split()[0], *(f"{name} {version(name)}" for name in names), sep=", ")"""


def try_route(route, scratch):
    def run(*words, **options):
        done = subprocess.run(words, cwd=scratch, capture_output=True, text=True, **options)
        if done.returncode:
            sys.exit(f"{route} failed at {words}:\n{done.stdout[-6000:]}{done.stderr[-3000:]}")
        return done.stdout.strip()

    clone, env = scratch / "clone", scratch / "env"
    run("git", "clone", ROOT, clone)
    places = {"clone": clone, "clone_url": clone.as_uri(), "env": env, "python": sys.executable}
    for step in ROUTES[route]:
        wheel = next(scratch.glob("dist/*.whl"), None)
        run(*(word.format(wheel=wheel, **places) for word in step.split()))
    (clone / "notebooks").rename(scratch / "stored")
    clone.rename(scratch / "out of reach")

    programs = os.pathsep.join(str(env / folder) for folder in ("bin", "Scripts", ""))
    python, lessons = (shutil.which(name, path=programs) for name in ("python", "lessons"))
    run(lessons, "start", "--no-lab")
    assert len(list(scratch.glob("my-lessons/*.ipynb"))) == len(
        list(scratch.glob("stored/*.ipynb"))
    )
    checked = run(lessons, "check").count(": passes")
    decks = run(lessons, "slides").count("Wrote")
    print(f"{route}: {run(python, '-c', VERSIONS)}\n  {checked} lessons pass; {decks} decks")


if __name__ == "__main__":
    for route in sys.argv[1:] or ROUTES:
        with tempfile.TemporaryDirectory() as scratch:
            try_route(route, Path(scratch))
