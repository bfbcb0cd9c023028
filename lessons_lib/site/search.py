"""The search index. SQLite's FTS5 splits and stems the words, and the page looks them up."""

import json
import sqlite3
from contextlib import closing
from dataclasses import dataclass

_TABLES = """
CREATE VIRTUAL TABLE passage USING fts5(title, text, code, tokenize='porter unicode61', content='');
CREATE VIRTUAL TABLE mentions USING fts5vocab(passage, instance);
CREATE VIRTUAL TABLE spelt USING fts5(text, detail=none, content='');
CREATE VIRTUAL TABLE spellings USING fts5vocab(spelt, row);
CREATE VIRTUAL TABLE stemmed USING fts5(word, tokenize='porter unicode61', content='');
CREATE VIRTUAL TABLE stems USING fts5vocab(stemmed, instance);
"""
# A word in a heading counts for most, and a word in code for least.
_WEIGHED = """
SELECT term, doc, count(*), sum(CASE col WHEN 'title' THEN 8 WHEN 'text' THEN 1 ELSE 0.3 END)
FROM mentions GROUP BY term, doc
"""


@dataclass
class Passage:
    """What a search can find."""

    address: str
    place: str
    title: str
    text: str = ""
    code: str = ""


def search_index(passages: list[Passage]) -> bytes:
    """A script that adds these passages to INDEX, with each stem's spellings and weight in each."""
    passages = [passage for passage in passages if passage.text or passage.code]
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(_TABLES)
        rows = [(n, p.title, p.text, p.code) for n, p in enumerate(passages)]
        database.executemany("INSERT INTO passage(rowid, title, text, code) VALUES (?,?,?,?)", rows)
        everything = {word for _, *texts in rows for text in texts for word in text.split()}
        database.execute("INSERT INTO spelt VALUES (?)", [" ".join(everything)])
        words = [word for (word,) in database.execute("SELECT term FROM spellings")]
        database.executemany("INSERT INTO stemmed(rowid, word) VALUES (?, ?)", enumerate(words))
        spellings: dict[str, list[str]] = {}
        for stem, number in database.execute("SELECT term, doc FROM stems"):
            spellings.setdefault(stem, []).append(words[number])
        places: dict[str, list[str]] = {stem: [] for stem in spellings}
        lengths = [0] * len(passages)
        for stem, number, count, weight in database.execute(_WEIGHED):
            places.setdefault(stem, []).append(f"{number}:{weight:g}".removesuffix(":1"))
            lengths[number] += count
    index = {
        "passages": [[p.address, p.place, p.title, p.text, p.code] for p in passages],
        "lengths": lengths,
        "stems": [_entry(stem, spelt, places[stem]) for stem, spelt in spellings.items()],
    }
    return f"(window.INDEX ??= []).push({json.dumps(index, separators=(',', ':'))});".encode()


def _entry(stem: str, spellings: list[str], places: list[str]) -> str:
    """Such as `fit|~ ~ted|0 3:8`, in which `~` is the stem and a weight of 1 is left out."""
    return f"{stem}|{' '.join(spellings).replace(stem, '~')}|{' '.join(places)}"
