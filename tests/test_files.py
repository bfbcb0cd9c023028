"""A command replaces only a file that it wrote, and that nobody has changed since."""

import json
import subprocess
from pathlib import Path

import pytest

from lessons_lib.errors import LessonsError
from lessons_lib.files import RECORD, OutputFolder


def test_its_own_file_is_replaced_until_someone_changes_it(tmp_path):
    for content in (b"one", b"two"):
        OutputFolder(tmp_path).write({"a/key": content})
    assert (tmp_path / "a/key").read_bytes() == b"two"
    (tmp_path / "a/key").write_bytes(b"two, and my notes")
    with pytest.raises(LessonsError, match="key was changed"):
        OutputFolder(tmp_path, unrecorded=lambda _: True).write({"new": b"", "a/key": b"three"})
    assert (tmp_path / "a/key").read_bytes() == b"two, and my notes"
    assert not (tmp_path / "new").exists()


def test_a_strangers_file_stays_and_an_old_releases_is_backed_up(tmp_path):
    folder = OutputFolder(tmp_path, unrecorded=lambda old: old.startswith(b"deck"))
    (tmp_path / "report.html").write_bytes(b"mine")
    (tmp_path / "talk.html").write_bytes(b"deck, old")
    with pytest.raises(LessonsError, match=r"report\.html was not made"):
        folder.claim(["talk.html", "report.html"])
    folder.write({"talk.html": b"deck, new"})
    assert (tmp_path / "talk.backup-1.html").read_bytes() == b"deck, old"


def test_a_file_whose_edits_are_merged_is_backed_up_if_it_was_edited(tmp_path):
    folder = OutputFolder(tmp_path, merged=["sheet"])
    folder.write({"sheet": b"1"})
    folder.write({"sheet": b"2"})
    (tmp_path / "sheet").write_bytes(b"2, marked")
    folder.write({"sheet": b"3, marked"})
    assert [path.read_bytes() for path in tmp_path.glob("*.backup-*")] == [b"2, marked"]


def test_an_interrupted_run_can_be_repeated(tmp_path, monkeypatch):
    OutputFolder(tmp_path).write({"a": b"1", "b": b"1"})
    replace = Path.replace
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Path, "replace", lambda old, new: 1 / (new.name != "b") and replace(old, new))
        OutputFolder(tmp_path).write({"a": b"2", "b": b"2"})
    OutputFolder(tmp_path).write({"a": b"3", "b": b"3"})
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes() == b"3"


def test_only_its_own_unchanged_files_are_removed(tmp_path):
    out = tmp_path / "out"
    OutputFolder(out).write({"kept": b"", "stale": b"", "edited": b""})
    (out / "edited").write_bytes(b"mine")
    (tmp_path / "outside").touch()
    record = json.loads((out / RECORD).read_bytes())
    record["files"]["../outside"] = record["files"]["kept"]
    (out / RECORD).write_text(json.dumps(record), "utf-8")
    OutputFolder(out).remove_all_but([], among="k|ale")
    assert (out / "kept").exists() and (out / "stale").exists()
    OutputFolder(out).remove_all_but(["kept"])
    assert {path.name for path in out.iterdir()} == {"kept", "edited", RECORD}
    assert (tmp_path / "outside").exists()


def test_git_ignores_private_files_and_no_others(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    (tmp_path / "notes.md").touch()
    for folder in (tmp_path / "keys", tmp_path):
        OutputFolder(folder, private=True).write({"answers [1].ipynb": b""})
    command = ["git", "-C", tmp_path, "ls-files", "--others", "--exclude-standard"]
    assert set(subprocess.check_output(command, text=True).split()) == {
        "notes.md",
        ".gitignore",
        RECORD,
    }
