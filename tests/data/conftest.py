import pytest

from lessons_lib.data import sources


@pytest.fixture
def no_real_data(tmp_path, monkeypatch):
    """An empty data folder and no downloads. Other tests never learn that a stand-in was used."""
    monkeypatch.setenv("LESSONS_DATA", str(tmp_path))
    monkeypatch.setenv("LESSONS_OFFLINE", "1")
    before = set(sources.stand_ins_in_use)
    sources.stand_ins_in_use.clear()
    yield tmp_path
    sources.stand_ins_in_use.clear()
    sources.stand_ins_in_use.update(before)


@pytest.fixture
def saved(tmp_path):
    """A function that saves text as a file and gives its path."""

    def save(text, encoding="utf-8"):
        path = tmp_path / "my data.csv"
        path.write_bytes(text.encode(encoding))
        return path

    return save
