"""Jinja templates that are compiled once, and not in every run."""

from functools import cache
from pathlib import Path

from jinja2 import BytecodeCache, Environment, FileSystemLoader, StrictUndefined, __version__
from jinja2.bccache import Bucket

from lessons_lib.render.cache import keep, library_digest, recall


@cache
def templates_in(folder: Path) -> Environment:
    """The templates in a folder. They escape whatever is not marked `safe`."""
    return Environment(
        loader=FileSystemLoader(folder),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        bytecode_cache=_Compiled(),
    )


class _Compiled(BytecodeCache):
    """Keeps them in the cache. Jinja itself discards one from another source or Python."""

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(bytes.fromhex(recall(_key(bucket)) or ""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        keep(_key(bucket), bucket.bytecode_to_string().hex())


def _key(bucket: Bucket) -> list[str]:
    # The options above are compiled in.
    return ["template", __version__, library_digest(("render/templates.py",), ()), bucket.key]
