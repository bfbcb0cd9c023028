"""Zip files, made the same every time, and read in memory with limits."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from lessons_lib.errors import LessonsError

MOST_BYTES = 200_000_000
MOST_FILES = 5000


def zip_bytes(files: Mapping[str, bytes]) -> bytes:
    """A zip of these files. It holds no dates, so equal files give an equal zip."""
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return zipped.getvalue()


class Zip:
    """A zip whose files are read one at a time, so that a bad one need not stop the rest."""

    def __init__(self, source: Path | bytes, called: str) -> None:
        self._called = called
        with self._refusing_damage():
            self._archive = zipfile.ZipFile(
                io.BytesIO(source) if isinstance(source, bytes) else source
            )
        self._entries = {e.filename.replace("\\", "/"): e for e in self._archive.infolist()}
        self.sizes = {n: e.file_size for n, e in self._entries.items() if not n.endswith("/")}

    def __enter__(self) -> "Zip":
        return self

    def __exit__(self, *_: object) -> None:
        self._archive.close()

    def read(self, name: str) -> bytes:
        """A file's content. No more is ever unpacked than the size that it declares."""
        entry = self._entries[name]
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # zipfile cannot stop the other methods part of the way.
            raise LessonsError(f"{self._called} is packed in an unusual way. Zip it again.")
        with self._refusing_damage(), self._archive.open(entry) as file:
            return file.read(entry.file_size + 1)

    @contextmanager
    def _refusing_damage(self) -> Iterator[None]:
        try:
            yield
        except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError):
            raise LessonsError(
                f"{self._called} is not a zip, or is damaged or locked. Get it again."
            ) from None


def read_zip(content: bytes, called: str) -> dict[str, bytes]:
    """The files in a zip, by path. One that is damaged, too large or reaches outside is refused."""
    with Zip(content, called) as archive:
        for name in filter(reaches_outside, archive.sizes):
            raise LessonsError(f"{called} holds {name!r}, which is outside its folder.")
        require_small(called, list(archive.sizes.values()))
        return {name: archive.read(name) for name in archive.sizes}


def reaches_outside(name: str) -> bool:
    """Whether a path in an archive would leave the folder that it is unpacked in, on any system."""
    return bool(re.search(r"^[/\\]|(^|[/\\])([A-Za-z]:|\.\.[. ]*([/\\]|$))", name))


def require_small(called: str, sizes: list[int]) -> None:
    """Refuse files of these sizes if a zip may not hold them."""
    if sum(sizes) > MOST_BYTES or len(sizes) > MOST_FILES:
        raise LessonsError(
            f"{called} is too large: the limits are {MOST_BYTES // 10**6} MB and "
            f"{MOST_FILES:,} files. Leave something out."
        )
