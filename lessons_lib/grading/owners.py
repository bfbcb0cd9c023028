"""Whose each file is, which of a student's files is marked, and whether its STUDENT is theirs."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from lessons_lib.errors import LessonsError
from lessons_lib.grading.flags import Flag
from lessons_lib.grading.paths import guess_logins, login_key, words_in
from lessons_lib.grading.platforms import Origin, origins
from lessons_lib.grading.records import plain_id
from lessons_lib.grading.rosters import Roster, Student
from lessons_lib.grading.submissions import File
from lessons_lib.grading.work import Work


@dataclass
class Submission:
    """All that one student handed in. `work` is from the file that is marked, if one can be."""

    student: Student
    files: list[File] = field(default_factory=list)
    marked: File | None = None
    origin: Origin | None = None
    flags: list[Flag] = field(default_factory=list)

    @property
    def work(self) -> Work:
        """The marked file's work, or none at all."""
        return self.marked.work if self.marked and self.marked.work else Work()


def gather(files: list[File], roster: Roster | None, name: str) -> list[Submission]:
    """A submission for each student on the roster, and for whoever else handed something in."""
    _refuse_another_assignment([file.work for file in files if file.work], name)
    given = origins([file.path for file in files])
    everyone = {s.key: Submission(s) for s in roster.rows} if roster else {}
    known = _owners_by_login(submission.student for submission in everyone.values())
    guessed = guess_logins([file for file in files if file.path not in given], known, name)
    for file in files:
        if origin := given.get(file.path):
            key = f"{origin.platform}:{int(origin.id)}"
            student = Student(key, f"{origin.name} ({origin.id})", origin.name)
            if roster and roster.platform is None:
                student = known.get(login_key(origin.id), student)
        else:
            login = guessed[file.path]
            student = known.get(login_key(login)) or Student(login, login, logins=(login,))
        if student.key not in everyone:
            flags = [Flag("not-on-roster")] if roster else []
            everyone[student.key] = Submission(student, flags=flags)
        own = everyone[student.key].files
        # Two downloads from a platform hold the same file twice.
        if not (origin and any(file.is_copy_of(other) for other in own)):
            own.append(file)
    if roster and not any(everyone[student.key].files for student in roster.rows):
        raise LessonsError(
            f"None of the submissions is from a student in {roster.path}. "
            "Download both from the same assignment, or leave out --roster."
        )
    submissions = list(everyone.values())
    for submission in submissions:
        _choose_file(submission, given, name)
    _check_logins(submissions)
    names = Counter(plain_id(submission.student.name) for submission in submissions)
    for submission in submissions:
        if submission.student.name and names[plain_id(submission.student.name)] > 1:
            submission.flags.append(Flag("same-name", "They are told apart by their IDs."))
    return submissions


def _refuse_another_assignment(works: list[Work], name: str) -> None:
    found = sorted({other for work in works for other in work.assignments})
    if found and not any(work.is_of(name) for work in works):
        raise LessonsError(
            f"These are submissions for {', '.join(found[:3])!r}, and none is for {name!r}. "
            "Name the other assignment, or the other submissions."
        )


def _owners_by_login(students: Iterable[Student]) -> dict[str, Student]:
    """Each login that is one student's alone."""
    owners = defaultdict(set)
    for student in students:
        for login in student.logins:
            owners[login_key(login)].add(student)
    return {login: found.pop() for login, found in owners.items() if len(found) == 1}


def _choose_file(submission: Submission, given: dict[str, Origin], name: str) -> None:
    def recency(file: File) -> tuple[object, ...]:
        assert file.work
        has_answers = not all(answer.is_blank for answer in file.work.answers.values())
        number = given[file.path].number if file.path in given else 0
        return file.work.last_run > 0, has_answers, number, file.work.last_run, file.path

    files, flags = submission.files, submission.flags
    notebooks = [file for file in files if file.work]
    usable = [file for file in notebooks if file.work and file.work.is_of(name)]
    submission.marked = marked = max(usable, key=recency, default=None)
    known = [given[f.path] for f in [*filter(None, [marked]), *files] if f.path in given]
    submission.origin = known[0] if known else None
    if submission.student.late or any(origin.late for origin in known):
        flags.append(Flag("late"))
    broken = "unreadable" if marked is None else "unreadable-extra"
    flags += [Flag(broken, f"{file.path}: {file.fault}") for file in files if file.fault]
    others = ", ".join(file.name for file in files if not (file.work or file.fault))[:300]
    if marked is None:
        if notebooks:
            flags.append(Flag("wrong-assignment", ", ".join(map(_described, notebooks))))
        elif others:
            flags.append(Flag("no-notebook", others))
        elif not files:
            flags.append(Flag("no-submission"))
        return
    if len(notebooks) > 1:
        rest = ", ".join(file.path for file in notebooks if file is not marked)
        flags.append(Flag("several-files", f"Marked {marked.path}, and not {rest}."))
    # Two files with nothing but STUDENT to say whose they are may be two students'.
    logins = set(map(login_key, submission.student.logins))
    unsigned = [
        f for f in usable if f.path not in given and not logins & words_in(f.path.split("/"))
    ]
    if unsigned and len(usable) > 1:
        flags.append(
            Flag("student-shared", f"Only STUDENT says that {unsigned[0].path} is theirs.")
        )
    if others:
        flags.append(Flag("other-files", others))
    flags += submission.work.flags


def _described(file: File) -> str:
    names = sorted(file.work.assignments if file.work else [])
    return f"{file.name} is {' and '.join(names) or 'not a hand-out'}"


def _check_logins(submissions: list[Submission]) -> None:
    owners = _owners_by_login(submission.student for submission in submissions)
    claimed = defaultdict(list)
    for submission in (submission for submission in submissions if submission.marked):
        student, work, flags = submission.student, submission.work, submission.flags
        for typed in work.students:
            owner = owners.get(login_key(typed), student)
            if not typed:
                flags.append(Flag("student-blank", "It is marked on the data that a blank draws."))
            elif owner != student:
                flags.append(Flag("student-classmate", f"It is {typed!r}, the login of {owner}."))
            elif student.logins and login_key(typed) not in map(login_key, student.logins):
                flags.append(Flag("student-differs", f"It is {typed!r}."))
            else:
                claimed[typed].append(submission)
    for typed, sharing in claimed.items():
        for submission in sharing if len(sharing) > 1 else []:
            others = ", ".join(str(s.student) for s in sharing[:5] if s is not submission)
            submission.flags.append(Flag("student-shared", f"It is {typed!r}, as for {others}."))
