"""Running a notebook on a likeness of Windows, whose default event loop makes pyzmq warn."""

import subprocess
import sys

ON_WINDOWS = """
import asyncio, pathlib, sys, types
import jupyter_core.utils, zmq.asyncio
from nbformat.v4 import new_code_cell, new_notebook

class Proactor(asyncio.SelectorEventLoop):
    pass

asyncio.ProactorEventLoop = asyncio.new_event_loop = Proactor
asyncio.WindowsSelectorEventLoopPolicy = asyncio.DefaultEventLoopPolicy
jupyter_core.utils.sys = types.SimpleNamespace(platform="win32", version_info=sys.version_info)
zmq.asyncio._get_selector = zmq.asyncio._get_selector_windows

from lessons_lib.authoring.running import run_notebooks

notebooks = {pathlib.Path("one.ipynb"): new_notebook(cells=[new_code_cell("6 * 7")])}
run_notebooks(notebooks, lambda _, ran: print(ran["cells"][0].outputs[0].data), lessons=True)
"""


def test_pyzmq_has_no_cause_to_warn_about_the_event_loop():
    done = subprocess.run([sys.executable, "-c", ON_WINDOWS], capture_output=True, text=True)
    assert "42" in done.stdout and "Proactor" not in done.stderr, done.stderr
