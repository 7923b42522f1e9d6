"""What the package raises, and warns about."""

import inspect
import re
import warnings
from collections.abc import Iterable, Iterator
from types import FrameType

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


def _own_frames(frame: FrameType | None) -> Iterator[FrameType]:
    """From `frame` out to that of the package's function which the user called."""
    while frame and frame.f_globals.get("__package__") == __package__:
        yield frame
        frame = frame.f_back


def _keywords() -> list[str]:
    """Those of that function, and of whatever made its object."""
    frame = list(_own_frames(inspect.currentframe()))[-1]
    given = inspect.getargvalues(frame)
    owner = type(given.locals["self"]) if "self" in given.args else None
    name = owner.__name__ if owner else frame.f_code.co_name
    maker = frame.f_globals.get(_MADE_BY.get(name, ""), owner)
    return [*given.args, *(inspect.signature(maker).parameters if maker else ())]


def _in_python_terms(message: bytes) -> str:
    text = _core.worded(message, _keywords()).decode(errors="backslashreplace")
    return re.sub(r"^(\w+)=:", r"\1:", text)


def from_library(message: bytes, is_memory: bool) -> Error:
    """The extension module calls this for each error of the library."""
    kind = MemoryLimitError if is_memory else Error
    return kind(_in_python_terms(message))


def warn(notes: Iterable[str]) -> None:
    """The warnings point at the user's line."""
    for note in notes:
        text = _in_python_terms(note.encode(errors="backslashreplace"))
        depth = len(list(_own_frames(inspect.currentframe())))
        warnings.warn(text, FormatWarning, stacklevel=depth + 1)
