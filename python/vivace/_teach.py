"""The classic exercise: judging a solution, and explaining a generation."""

from __future__ import annotations

import contextlib
import functools
import inspect
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from . import _arguments, _core
from ._errors import Error
from ._pattern import Pattern, unwrap

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Board: TypeAlias = list[list[int]]


@dataclass(frozen=True, repr=False)
class CheckReport:
    """What `check` found. It prints as `vivace check` does, and is true only if all was right."""

    verdict: Literal["right", "wrong", "crashed", "timed out", "does not compile"]
    boards: int
    """How many were tried, up to the first that failed."""
    board: Board | None
    """A smallest one that fails."""
    expected: Board | None
    got: Board | None
    mistake: str | None
    """Such as "sequential". It is named only if it accounts for hundreds of answers."""
    rule: str | None
    """With the mistake "other_rule", the rule that the solution runs."""
    hint: str | None
    message: str | None
    """What went wrong, in the words of the compiler or the program."""
    _text: str = field(compare=False)

    def __bool__(self) -> bool:
        return self.verdict == "right"

    def __repr__(self) -> str:
        return self._text.removesuffix("\n")


class _TimeUp(BaseException):
    """Not an `Exception`, which the solution might catch."""


@functools.cache
def _harness() -> dict[str, Any]:
    """The code that runs a Python solution for the command, too."""
    names = {"__name__": "harness"}
    exec(_core.python_harness(), names)
    return names


def _check_function(
    solution: Callable[..., object], options: _core.CheckOptions
) -> tuple[Any, ...]:
    try:
        source = inspect.getsource(solution)
    except (OSError, TypeError):
        source = ""
    answer = functools.partial(_harness()["answer"], solution)
    with contextlib.ExitStack() as stack:
        nowhere = stack.enter_context(open(os.devnull, "w", encoding="utf-8"))
        stack.enter_context(contextlib.redirect_stdout(nowhere))
        stack.enter_context(contextlib.redirect_stderr(nowhere))
        stack.callback(sys.setrecursionlimit, sys.getrecursionlimit())
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _harness()["RECURSION_LIMIT"]))
        return _core.check_function(answer, source, _TimeUp, options)


def check(
    solution: Callable[[Board], object] | _arguments.Path,
    *,
    rule: str = "B3/S23",
    edges: Literal["dead", "wrap"] = "dead",
    time_limit: float = 2,
) -> CheckReport:
    """Judges a function that should replace a list of lists, in place, by its next generation.

    Args:
        solution: Such as `Solution().gameOfLife`; or a file, as the command takes it.
        time_limit: The seconds that it may take over one board. A function is stopped only while
            it runs Python code.

    >>> check(step).verdict
    'right'
    >>> report = check(lambda board: step(board, edges="wrap"))
    >>> report.mistake, report.board
    ('wraps', [[1, 0]])
    """
    options = _core.check_options(
        _arguments.text("rule", rule),
        _arguments.text("edges", edges),
        _arguments.real("time_limit", time_limit),
    )
    if isinstance(solution, str | bytes | os.PathLike):
        os.stat(solution)
        fields = _core.check_file(os.fsencode(solution), options)
    elif callable(solution) and not isinstance(solution, type):
        fields = _check_function(solution, options)
    else:
        raise TypeError(
            f"solution must be a file or a function such as Solution().gameOfLife, not {solution}"
        )
    return CheckReport(*fields)


class Explanation:
    """One generation, cell by cell. Each matrix is a list of rows.

    It prints as `vivace explain` does, and is a picture in a notebook.
    """

    def __init__(self, value: _core.Explanation) -> None:
        self._value = value
        self.area: _arguments.Rect = value.area()
        """(x, y, width, height) of the cells that the matrices cover."""
        self.board: Board = value.board()
        self.neighbours: Board = value.neighbours()
        """How many are alive."""
        self.fates: list[list[str]] = value.fates()
        """Each is "survives", "born", "underpopulation", "overpopulation" or "stays dead"."""
        self.two_bit: Board = value.two_bit()
        """The in-place method's board between its passes: bit 0 is now, and bit 1 is next."""
        self.next: Board = value.next()

    def reason(self, row: int, column: int) -> str:
        """Why `board[row][column]` does what it does."""
        return self._value.reason(range(self.area[3])[row], range(self.area[2])[column])

    def __repr__(self) -> str:
        try:
            return self._value.text().removesuffix("\n")
        except Error as too_large:
            return f"<Explanation: {too_large}>"

    def _repr_svg_(self) -> str | None:
        try:
            return self._value.svg()
        except Error:
            return None


def explain(
    board: ArrayLike | Pattern,
    *,
    rule: str | None = None,
    edges: Literal["dead", "wrap", "none"] | None = None,
    cell: tuple[int, int] | None = None,
) -> Explanation:
    """Why each cell of a matrix or a `Pattern` lives or dies; or only the `cell` at (x, y).

    >>> explain([[1, 1, 1]]).fates
    [['underpopulation', 'survives', 'underpopulation']]
    """
    pattern = Pattern(board, rule=rule, edges=edges)
    area = None if cell is None else (*_arguments.place(cell), 1, 1)
    return Explanation(_core.explain(unwrap("board", pattern), area))
