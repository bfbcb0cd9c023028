"""Whose a file is when no platform has named it: by a login in its path, or else by STUDENT."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from lessons_lib.grading.records import plain_id
from lessons_lib.grading.submissions import File

_ENDINGS = re.compile(r"(\.(ipynb|zip|pdf|html|json|txt|py|docx?))+$", re.IGNORECASE)
_MOST_NAMED = 5  # A word in the paths of more people's files than this is not one student's.

Parts = dict[str, list[str]]  # For each path, its folders and its file's name


def login_key(login: str) -> str:
    """A login without the leading zeros that a spreadsheet program takes off a number."""
    return login.lstrip("0") or login if login.isdecimal() else login


def words_in(names: list[str]) -> set[str]:
    """Each run of whole words in these names, which a login could be. A short number is not one."""
    found = set()
    for name in map(_stem, names):
        spans = [word.span() for word in re.finditer(r"[^\W_]+", name)][:12]
        runs = {name[a:z] for n, (a, _) in enumerate(spans) for _, z in spans[n:]}
        found |= {name, *(run for run in runs if not re.fullmatch(r"\d{1,3}", run))}
    return set(map(login_key, found))


def guess_logins(files: list[File], known: Collection[str], assignment: str) -> dict[str, str]:
    """For each path: a login that is in it, else its STUDENT, else its own name."""
    parts = _below_shared_folders([file.path for file in files])
    typed = {file.path: file.work.students[0] for file in files if file.work}
    typed = {path: login for path, login in typed.items() if login}
    named = _logins_in(parts, [*typed.values(), *known], assignment)
    # Where most files are named after logins, one that is not has a mistyped or borrowed STUDENT.
    goes_by_path = 2 * len(named.keys() & typed) >= len(typed)
    typed_in = defaultdict(set)
    for path, login in typed.items():
        typed_in[parts[path][0]].add(login)
    guessed = {}
    for path, names in parts.items():
        neighbours = typed_in[names[0]]  # A PDF goes with the one notebook in its folder.
        login = typed.get(path) or (min(neighbours) if len(neighbours) == 1 else "")
        if login and (login_key(login) in known or not goes_by_path):
            guessed[path] = login
        else:
            guessed[path] = _stem(names[-1] if len(neighbours) > 1 else names[0]) or plain_id(path)
    return guessed | named


def _below_shared_folders(paths: list[str]) -> Parts:
    parts = {path: path.split("/") for path in paths}
    while len(parts) > 1 and all(
        len(names) > 1 and names[0] == parts[paths[0]][0] for names in parts.values()
    ):
        parts = {path: names[1:] for path, names in parts.items()}
    return parts


def _logins_in(parts: Parts, logins: Iterable[str], assignment: str) -> dict[str, str]:
    """For each path that has any of these logins among its words, the longest."""
    spelt = {login_key(login): login for login in logins}
    general = words_in([assignment])
    found = {path: (words_in(names) - general) & spelt.keys() for path, names in parts.items()}
    homes = defaultdict(set)
    for path, words in found.items():
        for word in words:
            homes[word].add(parts[path][0])
    rare = {
        path: [w for w in sorted(found[path]) if len(homes[w]) <= _MOST_NAMED] for path in found
    }
    return {path: spelt[max(words, key=len)] for path, words in rare.items() if words}


def _stem(name: str) -> str:
    return plain_id(_ENDINGS.sub("", name))
