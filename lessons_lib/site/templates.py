"""The theme's Jinja templates, which are compiled once, and not in every run."""

from pathlib import Path

from jinja2 import BytecodeCache, Environment, FileSystemLoader, StrictUndefined, __version__
from jinja2.bccache import Bucket

from lessons_lib.render.cache import keep, library_digest, recall
from lessons_lib.site.names import plain


class _Compiled(BytecodeCache):
    """Keeps them in the cache. Jinja itself discards one from another source or Python."""

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(bytes.fromhex(recall(_key(bucket)) or ""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        keep(_key(bucket), bucket.bytecode_to_string().hex())


def _key(bucket: Bucket) -> list[str]:
    # The options below are compiled in.
    return ["template", __version__, library_digest(("site/templates.py",), ()), bucket.key]


TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "theme"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    bytecode_cache=_Compiled(),
)
TEMPLATES.filters["plain"] = plain
