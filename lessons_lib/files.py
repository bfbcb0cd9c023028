"""Writing files so that nothing is lost: whole or not at all, and never over someone's work."""

import glob
import hashlib
import json
import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache
from itertools import count
from pathlib import Path

from lessons_lib.errors import LessonsError

# A lesson's set-up runs in its course's folder, which must not move a relative setting.
STARTED_IN = Path.cwd()
_PACKAGE = Path(__file__).parent
RECORD = ".lessons-written.json"
_RECORD_FORMAT = 1


def shipped(folder: str) -> Path:
    """The course's `notebooks` or `slides` folder, inside the wheel or beside the source."""
    in_wheel = _PACKAGE / "shipped" / folder
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parent / folder


def content_of(path: Path) -> bytes | None:
    """A file's bytes, or None if there is no such file."""
    return path.read_bytes() if path.is_file() else None


def write_atomically(path: Path, content: bytes) -> None:
    """Write a file so that it is at every moment either the old one or the whole new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Not tempfile, whose mode 0600 would lock a class out of a shared folder.
    partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}.partial")
    try:
        partial.touch()
        if path.is_file():
            partial.chmod(path.stat().st_mode | 0o200)
        partial.write_bytes(content)
        partial.replace(path)
    except OSError as error:
        # A full disk names no file, and other failures would name the partial one.
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)


def back_up(path: Path, folder: Path | None = None) -> Path:
    """Copy a file to a name that is not yet taken, beside it or in `folder`. Returns the copy."""
    names = ((folder or path.parent) / f"{path.stem}.backup-{n}{path.suffix}" for n in count(1))
    copy = next(name for name in names if not os.path.lexists(name))
    write_atomically(copy, path.read_bytes())
    return copy


class OutputFolder:
    """Where a command writes. It replaces only what it wrote and nobody has changed since.

    A hidden file in the folder records the digest of each file written.

    private: the folder holds answers or marks, so it tells git to ignore what is written.
    mixed: it may also hold files for students, so git ignores only the private ones.
    unrecorded: whether a file's content shows it to be this command's, from a release that kept
        no record. Such a file is backed up and replaced.
    merged: files that people are meant to edit, and whose edits the command has read and merged.
        Such a file is backed up and replaced too.
    """

    def __init__(
        self,
        folder: Path,
        *,
        private: bool = False,
        mixed: bool = False,
        unrecorded: Callable[[bytes], bool] = lambda _: False,
        merged: Collection[str] = (),
    ) -> None:
        self.folder, self._private, self._mixed = folder, private, mixed
        self._unrecorded, self._merged = unrecorded, merged

    def claim(self, names: Iterable[str]) -> None:
        """Stop if writing any of these would destroy something. Call it before slow work."""
        record = self._read_record()
        for name in names:
            self._needs_backup(name, record)

    def write(self, files: Mapping[str, bytes]) -> list[Path]:
        """Write all of these files, or if one would destroy something, none. Gives their paths."""
        record = self._read_record()
        changed = {name: new for name, new in files.items() if self._content(name) != new}
        for name in [name for name in changed if self._needs_backup(name, record)]:
            print(f"Kept the earlier {name} as {back_up(self.folder / name)}")
        if self._private:
            self._ignore_in_git(files, alone=not (self._mixed or any(self._others(record))))
        digests = {name: [_digest(content)] for name, content in files.items()}
        # Both versions count as ours until the end, so that an interrupted run can be repeated.
        self._write_record(record | {n: record.get(n, []) + digests[n] for n in digests})
        for name, content in changed.items():
            write_atomically(self.folder / name, content)
        self._write_record(record | digests)
        return [self.folder / name for name in files]

    def remove_all_but(self, names: Iterable[str], *, among: str = ".*") -> None:
        """Delete the other files that were written here, unless someone has changed them.

        among: a regular expression. Only a file whose whole name matches it can go.
        """
        record = self._read_record()
        for name in filter(re.compile(among).fullmatch, record.keys() - set(names)):
            content = self._content(name)
            if content is None or _digest(content) in record[name]:
                (self.folder / name).unlink(missing_ok=True)
                del record[name]
        self._write_record(record)

    def _content(self, name: str) -> bytes | None:
        path = self.folder / name
        return path.read_bytes() if path.exists() else None

    def _needs_backup(self, name: str, record: dict[str, list[str]]) -> bool:
        content = self._content(name)
        if content is None or _digest(content) in record.get(name, []):
            return False
        if name in self._merged or (name not in record and self._unrecorded(content)):
            return True
        why = (
            "was changed after it was written" if name in record else "was not made by this command"
        )
        raise LessonsError(
            f"{self.folder / name} {why}, so nothing was replaced. "
            "Move it away, or choose another --out."
        )

    def _others(self, record: Mapping[str, object]) -> Iterable[Path]:
        ours = {RECORD, ".gitignore", *(Path(name).parts[0] for name in record)}
        return (path for path in self.folder.glob("*") if path.name not in ours)

    def _ignore_in_git(self, names: Iterable[str], *, alone: bool) -> None:
        # Beside other people's files, `*` would hide those from git too.
        tops = {Path(name).parts[0] for name in names}
        wanted = (
            ["*"] if alone else ["/*.backup-*", *(f"/{glob.escape(top)}" for top in sorted(tops))]
        )
        old = self._content(".gitignore") or b""
        lines = old.splitlines()
        new = [line.encode() for line in wanted if line.encode() not in lines]
        if new and b"*" not in lines:
            write_atomically(self.folder / ".gitignore", b"\n".join([*lines, *new, b""]))

    def _read_record(self) -> dict[str, list[str]]:
        try:
            stored = json.loads(self._content(RECORD) or b"")
            files = stored["files"].items() if stored["format"] == _RECORD_FORMAT else []
            inside = self.folder.resolve()
            # A file that is a link is replaced or deleted as a link, so only its folder matters.
            is_inside = cache(lambda folder: (inside / folder).resolve().is_relative_to(inside))
            return {n: list(d) for n, d in files if is_inside(os.path.split(n)[0])}
        except (ValueError, KeyError, TypeError, AttributeError):
            return {}  # With no record nothing counts as ours, which is safe.

    def _write_record(self, record: dict[str, list[str]]) -> None:
        content = json.dumps({"format": _RECORD_FORMAT, "files": record}, indent=1, sort_keys=True)
        write_atomically(self.folder / RECORD, content.encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
