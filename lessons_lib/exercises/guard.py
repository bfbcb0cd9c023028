"""Keep an answer from changing the rest of its lesson.

A student who calls a result `fit` or `y` replaces a variable that later cells use, and those cells
would then show numbers that contradict the text. So such variables are put back.
"""

import builtins
import dis
import json
import re
from collections import ChainMap
from collections.abc import Iterator
from functools import cache
from types import CodeType, FunctionType

from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import ExecutionInfo, InteractiveShell

from lessons_lib.exercises.replies import Reply
from lessons_lib.files import shipped

_CHECK = re.compile(r"""exercise\(["']((\d+)-[\w-]+)["']\)\.check\(""")


def guard_the_lesson(shell: InteractiveShell) -> None:
    """After each exercise cell, put back any variable that it replaced and the lesson needs."""
    variables = ChainMap(shell.user_ns, vars(builtins))
    saved: dict[str, object] = {}

    def save(cell: ExecutionInfo) -> None:
        saved.clear()
        check = _CHECK.search(cell.raw_cell or "")
        wanted = list(used_after(*check.groups())) if check else []
        for name in wanted:
            if name in variables and name not in saved:
                saved[name] = value = variables[name]
                if isinstance(value, FunctionType) and value.__globals__ is shell.user_ns:
                    wanted += (used for _, used in _names(value.__code__))

    def put_back(_result: object) -> None:
        if taken := sorted(name for name in saved if variables.get(name) is not saved[name]):
            variables.update({name: saved[name] for name in taken})
            names = ", ".join(f"`{name}`" for name in taken)
            text = f"The lesson's {names} had to be put back, for the cells below to use."
            Reply("note", f"{text} To keep a result of your own, give it a new name.").show()

    shell.events.register("pre_run_cell", save)
    shell.events.register("post_run_cell", put_back)


@cache
def used_after(exercise: str, number: str) -> frozenset[str]:
    """The names that the lesson's cells below an exercise read before they assign them."""
    first_use: dict[str, str] = {}
    as_python, below = TransformerManager().transform_cell, False
    for path in shipped("notebooks").glob(f"{number}_*.ipynb"):
        for cell in json.loads(path.read_bytes())["cells"]:
            source = "".join(cell["source"]) if cell["cell_type"] == "code" else ""
            if check := _CHECK.search(source):
                below |= check[1] == exercise
            elif below:
                for use, name in _names(compile(as_python(source), path.name, "exec")):
                    first_use.setdefault(name, use)
    return frozenset(name for name, use in first_use.items() if use != "STORE_NAME")


def _names(code: CodeType) -> Iterator[tuple[str, str]]:
    """Each reading or assignment of a notebook's variable, in order, with the variable's name."""
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_NAME", "LOAD_GLOBAL", "STORE_NAME"):
            yield step.opname, step.argval
        elif isinstance(step.argval, CodeType):
            yield from _names(step.argval)
