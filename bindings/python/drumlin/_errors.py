"""What Drumlin raises, besides TypeError for an argument of the wrong type and MemoryError for want of memory."""

from __future__ import annotations


class Error(Exception):
    """Why something failed, and in `help` what to try instead, which may be empty.

    A fault in a recipe also has a `file`, a `line` and a `column`, which count from 1. `str()` shows the marked line.
    """

    __module__ = "drumlin"

    def __init__(self, message: str, help: str = "") -> None:
        super().__init__(message, help)
        self.message = message
        self.help = help
        self.file: str | None = None
        self.line: int | None = None
        self.column: int | None = None
        self._text = f"{message}\nhelp: {help}" if help else message

    def _locate(self, file: str, line: int, column: int, text: str) -> None:
        self.file, self.line, self.column, self._text = file, line, column, text.rstrip("\n")

    def __str__(self) -> str:
        return self._text


class RecipeError(Error, ValueError):
    """A recipe cannot be read or is wrong, or a seed or param does not suit it."""

    __module__ = "drumlin"


class RequestError(Error, ValueError):
    """A request cannot be met: no such field, a position that is NaN or too far, an `out` that does not fit..."""

    __module__ = "drumlin"


class ExportError(Error):
    """An export's options do not suit its format, or its files cannot be written."""

    __module__ = "drumlin"
