"""Where the course's own files are, and how a file is written safely."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).parent


def shipped(folder: str) -> Path:
    """The course's `notebooks` or `slides` folder, inside the wheel or beside the source."""
    in_wheel = _PACKAGE / "shipped" / folder
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parent / folder


def course_notebooks() -> list[Path]:
    """The notebooks in `./notebooks`, or else the shipped ones, in order."""
    return sorted(Path("notebooks").glob("*.ipynb")) or sorted(shipped("notebooks").glob("*.ipynb"))


def write_atomically(path: Path, content: bytes) -> None:
    """Write a file so that it is at every moment either the old one or the whole new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Not tempfile, whose mode 0600 would lock a class out of a shared folder.
    partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
