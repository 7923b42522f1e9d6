"""Advancing the caller's own lists and arrays."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, TypeAlias, overload

from . import _arguments, _boards, _core
from ._errors import Error, MemoryLimitError

if TYPE_CHECKING:
    from collections.abc import Iterable

    import numpy as np
    from numpy.typing import NDArray

    Board: TypeAlias = list[list[Any]] | NDArray[np.integer[Any] | np.bool_] | memoryview


@overload
def step(
    board: Board,
    generations: SupportsIndex = 1,
    *,
    rule: str | Iterable[str] = "B3/S23",
    edges: Literal["dead", "wrap"] = "dead",
    threads: int = 0,
    populations: Literal[False] = False,
    progress: _arguments.Progress | None = None,
    out: Board | None = None,
) -> None: ...


@overload
def step(
    board: Board,
    generations: SupportsIndex = 1,
    *,
    rule: str | Iterable[str] = "B3/S23",
    edges: Literal["dead", "wrap"] = "dead",
    threads: int = 0,
    populations: Literal[True],
    progress: _arguments.Progress | None = None,
    out: Board | None = None,
) -> NDArray[np.int64]: ...


def step(
    board: Any,
    generations: SupportsIndex = 1,
    *,
    rule: str | Iterable[str] = "B3/S23",
    edges: str = "dead",
    threads: int = 0,
    populations: bool = False,
    progress: _arguments.Progress | None = None,
    out: Any = None,
) -> NDArray[np.int64] | None:
    """Replaces `board`, in place, by its next generation or a later one.

    Args:
        board: A list of lists, or an array of bools or integers in any layout, holding 0 and 1,
            or the states of a rule that has more. A third dimension in front makes it a stack
            of separate boards.
        generations: How many, of any size.
        rule: Such as "B36/S23", "HighLife" or "345/2/4". B0 rules need a `Pattern`.
            A stack may have a list, with a rule for each board.
        edges: "dead" for dead cells beyond the board, or "wrap" for a torus.
        threads: At most this many; 0 means one for each core.
        populations: Whether to count the live cells in every generation.
        progress: Called with (done, total) about ten times a second. Raise to cancel.
        out: Lists or an array of the same shape, to get the result. `board` is then only read.

    Returns:
        None. With `populations`, an int64 array of the counts from the start to the end: of shape
        (generations + 1,) for a board, and (boards, generations + 1) for a stack.

    On any error, and when Ctrl-C cuts it short, `board` and `out` are unchanged.

    >>> board = [[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]]
    >>> step(board)
    >>> board
    [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]
    """
    count = _arguments.whole("generations", generations)
    options = _arguments.step_options(count, rule, edges, threads, _boards.count_boards(board))
    states = options.states()
    if out is None:
        source = target = _boards.Memory(board, "board", states, writable=True)
    else:
        source = _boards.Memory(board, "board", states, writable=False)
        target = _boards.Memory(out, "out", states, writable=True, is_read=False)
        if target.shape != source.shape:
            raise Error(f"the shape of out is {target.shape}, but the board's is {source.shape}")
    series = _new_series(source.shape, count) if populations else None
    _core.step(source.view, target.view, options, _arguments.progress(progress), series)
    target.write_back()
    return series


def trajectory(
    boards: Board,
    generations: SupportsIndex,
    every: SupportsIndex = 1,
    *,
    rule: str | Iterable[str] = "B3/S23",
    edges: Literal["dead", "wrap"] = "dead",
    threads: int = 0,
    progress: _arguments.Progress | None = None,
) -> NDArray[Any]:
    """A board at generations 0, `every`, 2 * `every` and so on, as far as `generations`.

    The board is not changed. The other arguments are as in `step`.

    Returns:
        An array of shape (frames, height, width), or (boards, frames, height, width) for a stack,
        where frames is generations // every + 1. Its dtype is that of `boards`; it is uint8 for
        lists, and for bools under a rule with more states.

    >>> trajectory([[0, 0, 0], [1, 1, 1], [0, 0, 0]], 2)[:, 1].tolist()
    [[1, 1, 1], [0, 1, 0], [1, 1, 1]]
    """
    _boards.require_numpy("trajectory()")
    import numpy as np

    options = _arguments.step_options(
        generations, rule, edges, threads, _boards.count_boards(boards)
    )
    source = _boards.Memory(boards, "board", options.states(), writable=False)
    interval = _arguments.whole("every", every)
    count = _core.count_frames(options, interval)
    *stack, height, width = source.shape
    dtype = np.asarray(source.view).dtype
    if options.states() > 2 and dtype.kind == "b":
        dtype = np.dtype(np.uint8)
    _core.check_trajectory_fits(
        count * math.prod(max(side, 1) for side in source.shape) * dtype.itemsize
    )
    frames = np.empty((math.prod(stack), count, height, width), dtype)
    _core.record_frames(source.view, frames.data, options, interval, _arguments.progress(progress))
    return frames.reshape(*stack, count, height, width)


def _new_series(shape: tuple[int, ...], generations: int) -> NDArray[np.int64]:
    _boards.require_numpy("populations=True")
    import numpy as np

    try:
        # A negative count is refused by the step itself.
        return np.zeros((*shape[:-2], max(generations, 0) + 1), np.int64)
    except (ValueError, MemoryError):
        raise MemoryLimitError(
            f"the populations of {_core.abbreviated(generations)} generations do not fit in "
            "memory; ask for fewer at a time"
        ) from None
