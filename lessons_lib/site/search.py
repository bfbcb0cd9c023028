"""The search index. SQLite's FTS5 splits and stems the words, and the page looks them up."""

import json
import sqlite3
from collections import Counter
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
_WEIGHTS = {"title": 8, "text": 1, "code": 0.3}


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
        weights: dict[str, dict[int, float]] = {stem: {} for stem in spellings}
        lengths: Counter[int] = Counter()
        for stem, number, column in database.execute("SELECT term, doc, col FROM mentions"):
            held = weights.setdefault(stem, {})
            held[number] = round(held.get(number, 0) + _WEIGHTS[column], 1)
            lengths[number] += 1
    index = {
        "passages": [[p.address, p.place, p.title, p.text, p.code] for p in passages],
        "lengths": [lengths[number] for number in range(len(passages))],
        "stems": [_entry(stem, spelt, weights[stem]) for stem, spelt in spellings.items()],
    }
    return f"(window.INDEX ??= []).push({json.dumps(index, separators=(',', ':'))});".encode()


def _entry(stem: str, spellings: list[str], weights: dict[int, float]) -> str:
    """Such as `fit|~ ~ted|0 3:8`, in which `~` is the stem and a weight of 1 is left out."""
    places = (f"{at}" if weight == 1 else f"{at}:{weight:g}" for at, weight in weights.items())
    return f"{stem}|{' '.join(spellings).replace(stem, '~')}|{' '.join(places)}"
