"""Conway's Game of Life, exact and fast.

`step` advances a list of lists or a NumPy array in place:

>>> board = [[1, 1], [1, 0]]
>>> step(board)
>>> board
[[1, 1], [1, 1]]

A `Pattern` is an immutable value, from `read`, `parse` or `soup`; a `Universe` is a running one:

>>> parse("gosper-gun").advanced(30 * 10**28).population
50000000000000000000000000036
"""

from . import _core
from ._analysis import Census, Identity, Lifespan, Match, census, rules_near
from ._errors import Error, FormatWarning, MarginError, MemoryLimitError
from ._pattern import Object, Pattern, TimeLimitError
from ._rows import step_rows
from ._search import search, union
from ._sources import parse, read, soup
from ._step import step, trajectory
from ._teach import CheckReport, Explanation, check, explain
from ._universe import Universe

__version__: str = _core.version

__all__ = [
    "Census",
    "CheckReport",
    "Error",
    "Explanation",
    "FormatWarning",
    "Identity",
    "Lifespan",
    "MarginError",
    "Match",
    "MemoryLimitError",
    "Object",
    "Pattern",
    "TimeLimitError",
    "Universe",
    "census",
    "check",
    "explain",
    "parse",
    "read",
    "rules_near",
    "search",
    "soup",
    "step",
    "step_rows",
    "trajectory",
    "union",
]

# Tracebacks and pickles name the public module, so the private ones are free to change.
for _name in __all__:
    globals()[_name].__module__ = __name__
