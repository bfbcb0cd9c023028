"""The error that commands show as a plain message."""


class LessonsError(ValueError):
    """A problem that the user can mend. Its message names the cause and the remedy."""
