"""The error that commands and notebooks show as a plain message."""


class LessonsError(ValueError):
    """A problem that the user can mend. Its message names the cause and the remedy."""

    def _render_traceback_(self) -> list[str]:
        """What Jupyter shows: the message, without a traceback through this library."""
        return [f"{type(self).__name__}: {self}"]
