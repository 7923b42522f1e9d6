"""Advancing the caller's own lists and arrays."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, TypeAlias, overload

from . import _arguments, _boards, _core
from ._errors import Error, MemoryLimitError

if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Protocol, TypedDict

    import numpy as np
    from numpy.typing import NDArray
    from typing_extensions import Unpack

    class _Tensor(Protocol):
        def __dlpack__(self) -> object: ...

    Board: TypeAlias = list[list[Any]] | _Tensor | memoryview
    Series: TypeAlias = NDArray[np.int64]

    class _Options(TypedDict, total=False):
        rule: str | Iterable[str]
        edges: Literal["dead", "wrap"]
        synchrony: float
        noise: float
        rng: _arguments.Rng
        start: SupportsIndex
        threads: int
        progress: _arguments.Progress | None
        out: Board | None


@overload
def step(
    board: Board,
    generations: SupportsIndex = 1,
    *,
    populations: Literal[False] = False,
    activity: Literal[False] = False,
    **options: Unpack[_Options],
) -> None: ...


@overload
def step(
    board: Board,
    generations: SupportsIndex = 1,
    *,
    populations: Literal[True],
    activity: Literal[False] = False,
    **options: Unpack[_Options],
) -> Series: ...


@overload
def step(
    board: Board,
    generations: SupportsIndex = 1,
    *,
    populations: Literal[False] = False,
    activity: Literal[True],
    **options: Unpack[_Options],
) -> Series: ...


@overload
def step(
    board: Board,
    generations: SupportsIndex = 1,
    *,
    populations: Literal[True],
    activity: Literal[True],
    **options: Unpack[_Options],
) -> tuple[Series, Series]: ...


def step(
    board: Any,
    generations: SupportsIndex = 1,
    *,
    rule: str | Iterable[str] = "B3/S23",
    edges: str = "dead",
    synchrony: float = 1.0,
    noise: float = 0.0,
    rng: _arguments.Rng = None,
    start: SupportsIndex = 0,
    threads: int = 0,
    populations: bool = False,
    activity: bool = False,
    progress: _arguments.Progress | None = None,
    out: Any = None,
) -> Series | tuple[Series, Series] | None:
    """Replaces `board`, in place, by its next generation or a later one.

    Args:
        board: A list of lists, or an array or a DLPack tensor on the CPU, in any layout. Its bools,
            integers or floats hold 0 and 1, or the states of a rule that has more. Any dimensions
            in front make it a stack of separate boards.
        generations: How many, of any size.
        rule: Such as "B36/S23", "HighLife" or "345/2/4". B0 rules need a `Pattern`.
            A stack may have a flat list, with a rule for each board.
        edges: "dead" for dead cells beyond the board, or "wrap" for a torus.
        synchrony: The chance that a cell follows the rule, and is not left as it is.
        noise: The chance that it is then flipped. Both need a two-state 3x3 rule.
        rng: An int, which always gives the same cells; a NumPy Generator, which suits a loop of
            calls; or None, to draw afresh.
        start: The board's generation so far, to continue an earlier call under the same int `rng`.
        threads: At most this many; 0 means one for each core.
        populations: Whether to count the live cells, at the start and after each generation.
        activity: Whether to count the cells that each generation changes.
        progress: Called with (done, total) about ten times a second. Raise to cancel.
        out: Lists or an array of the same shape, to get the result. `board` is then only read.

    Returns:
        None. With `populations`, an int64 array of shape (..., generations + 1), whose leading
        dimensions are the stack's. With `activity`, one of (..., generations). With both, the pair.

    On any error, and when Ctrl-C cuts it short, `board` and `out` are unchanged.

    >>> board = [[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]]
    >>> step(board)
    >>> board
    [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]
    """
    count = _arguments.whole("generations", generations)
    board = _boards.adopt(board)
    random = _arguments.random_updates(synchrony, noise, rng)
    options = _arguments.step_options(
        count, rule, edges, threads, _boards.count_boards(board), random, start
    )
    states = options.states()
    if out is None:
        source = target = _boards.Memory(board, "board", states, writable=True)
    else:
        source = _boards.Memory(board, "board", states, writable=False)
        target = _boards.Memory(_boards.adopt(out), "out", states, writable=True, is_read=False)
        if target.shape != source.shape:
            raise Error(f"the shape of out is {target.shape}, but the board's is {source.shape}")
    live = _new_series("populations", source.shape, count, 1) if populations else None
    changed = _new_series("activity", source.shape, count, 0) if activity else None
    _core.step(source.view, target.view, options, _arguments.progress(progress), live, changed)
    target.write_back()
    if live is None:
        return changed
    return live if changed is None else (live, changed)


def trajectory(
    boards: Board,
    generations: SupportsIndex,
    every: SupportsIndex = 1,
    *,
    rule: str | Iterable[str] = "B3/S23",
    edges: Literal["dead", "wrap"] = "dead",
    synchrony: float = 1.0,
    noise: float = 0.0,
    rng: _arguments.Rng = None,
    start: SupportsIndex = 0,
    threads: int = 0,
    progress: _arguments.Progress | None = None,
) -> NDArray[Any]:
    """A board at generations 0, `every`, 2 * `every` and so on, as far as `generations`.

    The board is not changed. The other arguments are as in `step`.

    Returns:
        A NumPy array of shape (..., frames, height, width), where frames is
        generations // every + 1. Its dtype is that of `boards`; it is uint8 for lists and for bools
        under a rule with more states, and float32 for bfloat16.

    >>> trajectory([[0, 0, 0], [1, 1, 1], [0, 0, 0]], 2)[:, 1].tolist()
    [[1, 1, 1], [0, 1, 0], [1, 1, 1]]
    """
    _boards.require_numpy("trajectory()")
    import numpy as np

    boards = _boards.adopt(boards)
    random = _arguments.random_updates(synchrony, noise, rng)
    options = _arguments.step_options(
        generations, rule, edges, threads, _boards.count_boards(boards), random, start
    )
    source = _boards.Memory(boards, "board", options.states(), writable=False)
    interval = _arguments.whole("every", every)
    count = _core.count_frames(options, interval)
    *stack, height, width = source.shape
    dtype = np.asarray(source.view).dtype
    if options.states() > 2 and dtype.kind == "b":
        dtype = np.dtype(np.uint8)
    floats = _boards.float_type(boards)
    cell_bytes = dtype.itemsize + (0 if floats is None else floats.itemsize)
    _core.check_trajectory_fits(
        count * math.prod(max(side, 1) for side in source.shape) * cell_bytes
    )
    frames = np.empty((math.prod(stack), count, height, width), dtype)
    _core.record_frames(source.view, frames.data, options, interval, _arguments.progress(progress))
    frames = frames.reshape(*stack, count, height, width)
    return frames if floats is None else frames.astype(floats)


def _new_series(name: str, shape: tuple[int, ...], generations: int, extra: int) -> Series:
    _boards.require_numpy(f"{name}=True")
    import numpy as np

    try:
        # A negative count is refused by the step itself.
        return np.zeros((*shape[:-2], max(generations, 0) + extra), np.int64)
    except (ValueError, MemoryError):
        raise MemoryLimitError(
            f"the counts of {_core.abbreviated(generations)} generations do not fit in "
            "memory; ask for fewer at a time"
        ) from None
