"""Remember slow results between exports, each under everything that it depends on."""

import hashlib
import json
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from lessons_lib.authoring.remembered import cache_folder
from lessons_lib.files import write_atomically

T = TypeVar("T")
LIBRARY = Path(__file__).parent.parent


def cached(key: object, compute: Callable[[], T]) -> T:
    """What `compute` gave the last time for this key, or gives now. Both must be JSON data."""
    if (result := recall(key)) is None:
        keep(key, result := compute())
    return cast(T, result)


def recall(key: object) -> Any:
    """What is kept under this key, or None."""
    with suppress(OSError, ValueError):
        return json.loads(_path(key).read_bytes())
    return None


def is_kept(key: object) -> bool:
    """Whether anything is kept under this key."""
    return os.path.exists(_path(key))  # noqa: PTH110  (It may be unreadable.)


def keep(key: object, result: object) -> None:
    """Keep a result under this key. A cache that cannot be written only costs time."""
    with suppress(OSError):
        write_atomically(_path(key), json.dumps(result).encode())


def digest(data: object) -> str:
    """A digest of JSON data."""
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def stamp(path: Path) -> tuple[int, ...] | None:
    """What changes whenever the file does, and is far quicker to get than its content."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


@cache
def library_digest(sources: tuple[str, ...], packages: tuple[str, ...]) -> str:
    """A digest of the library's files that match `sources`, and of the packages' versions."""
    total = hashlib.sha256(_versions(packages).encode() if packages else b"")
    for path in sorted(path for pattern in sources for path in LIBRARY.glob(pattern)):
        total.update(path.name.encode() + path.read_bytes())
    return total.hexdigest()


def _versions(packages: tuple[str, ...]) -> str:
    def look_up() -> str:
        from importlib.metadata import version

        return " ".join(map(version, packages))

    # Installing another version renames an entry in one of these folders.
    folders = [(folder, stamp(Path(folder))) for folder in sys.path if folder]
    return cached(["versions", packages, folders], look_up)


def _path(key: object) -> Path:
    return _folder(os.environ.get("LESSONS_CACHE")) / f"{digest(key)}.json"


@cache
def _folder(_chosen: str | None) -> Path:
    return cache_folder()
