"""What the package raises, and warns about."""

import inspect
import re
import warnings
from collections.abc import Iterable

from . import _core


class Error(ValueError):
    """Bad input, or a job that cannot be done. The message names the place, cause and fix."""


class MemoryLimitError(Error, MemoryError):
    """The job needs more memory than it was allowed. A `Universe` that raises this stays whole."""


class MarginError(Error):
    """`parent` proved that there is none within its margin. One may reach farther."""


class FormatWarning(UserWarning):
    """A remark on reading or saving, such as a skipped header or a rule that a format drops."""


# What fails later than the function that took its keywords.
_MADE_BY = {"_results": "search", "Explanation": "explain"}


def _keywords() -> list[str]:
    """Those of the package's function that the user called, and of whatever made its object."""
    keywords: list[str] = []
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        given = inspect.getargvalues(frame)
        owner = type(given.locals["self"]) if "self" in given.args else None
        name = owner.__name__ if owner else frame.f_code.co_name
        maker = frame.f_globals.get(_MADE_BY.get(name, ""), owner)
        keywords = [*given.args, *(inspect.signature(maker).parameters if maker else ())]
        frame = frame.f_back
    return keywords


def _in_python_terms(message: bytes) -> str:
    text = _core.worded(message, _keywords()).decode(errors="backslashreplace")
    return re.sub(r"^(\w+)=:", r"\1:", text)


def from_library(message: bytes, is_memory: bool) -> Error:
    """The extension module calls this for each error of the library."""
    kind = MemoryLimitError if is_memory else Error
    return kind(_in_python_terms(message))


def warn(notes: Iterable[str]) -> None:
    """Call it straight from a public function, so that the warnings point at the user's line."""
    for note in notes:
        text = _in_python_terms(note.encode(errors="backslashreplace"))
        warnings.warn(text, FormatWarning, stacklevel=3)
