"""What the package raises, and warns about."""

import re
import warnings
from collections.abc import Iterable


class Error(ValueError):
    """Bad input, or a job that cannot be done. The message names the place, cause and fix."""


class MemoryLimitError(Error, MemoryError):
    """The job needs more memory than it was allowed. A `Universe` that raises this stays whole."""


class MarginError(Error):
    """`parent` proved that there is none within its margin. One may reach farther."""


class FormatWarning(UserWarning):
    """A remark on reading or saving, such as a skipped header or a rule that a format drops."""


def _in_python_terms(message: str) -> str:
    """The options that the library's advice names are keywords here."""
    message = re.sub(r"^the `(\w+)` option:", r"\1:", message)
    return re.sub(r"the `(\w+)` option", r"\1=", message)


def from_library(message: bytes, is_memory: bool) -> Error:
    """The extension module calls this for each error of the library."""
    kind = MemoryLimitError if is_memory else Error
    return kind(_in_python_terms(message.decode(errors="backslashreplace")))


def warn(notes: Iterable[str]) -> None:
    """Call it straight from a public function, so that the warnings point at the user's line."""
    for note in notes:
        warnings.warn(_in_python_terms(note), FormatWarning, stacklevel=3)
