"""A running pattern."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, SupportsIndex

from . import _arguments, _boards, _core
from ._pattern import Pattern, wrap

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Universe:
    """A pattern that advances in place, and keeps what its engine has learnt between calls.

    Using it while another thread does raises `RuntimeError`.

    Args:
        engine: "auto" picks the fastest. All give the same cells.
        threads: At most this many; 0 means one for each core.
        memory: A limit, in bytes or like "2G"; 0 means most of what the process may use.
        device: The OpenCL device for the "gpu" engine; by default the first GPU, else the first.
        synchrony, noise, rng: Random updates, as in `step`. They need a board.

    >>> universe = Universe(parse("r-pentomino"))
    >>> universe.advance(1103)
    >>> universe.generation, universe.population
    (1103, 116)
    """

    __slots__ = ("__weakref__", "_options", "_universe")

    def __init__(
        self,
        pattern: Pattern,
        *,
        engine: _arguments.Engine = "auto",
        threads: int = 0,
        memory: _arguments.Memory = 0,
        device: int | None = None,
        synchrony: float = 1.0,
        noise: float = 0.0,
        rng: _arguments.Rng = None,
    ) -> None:
        if not isinstance(pattern, Pattern):
            raise TypeError(
                f"a Universe runs a Pattern, not {type(pattern).__name__}; make one with "
                "vivace.Pattern(matrix), vivace.read(file) or vivace.parse(text)"
            )
        random = _arguments.random_updates(synchrony, noise, rng)
        options = _arguments.universe(engine, threads, memory, device, random)
        self._universe = _core.Universe(pattern._value, options)
        self._options: dict[str, Any] = {
            "engine": engine,
            "threads": threads,
            "memory": memory,
            "device": device,
        }
        if random:
            self._options |= {
                "synchrony": float(synchrony),
                "noise": float(noise),
                "rng": self.seed,
            }

    def advance(
        self, generations: SupportsIndex = 1, *, progress: _arguments.Progress | None = None
    ) -> None:
        """Advances by exactly `generations`.

        `progress` is called with (done, total) about ten times a second. If it raises, or on Ctrl-C
        or a `MemoryLimitError`, the universe is whole, at the generation that it had reached.
        """
        self._universe.advance(
            _arguments.whole("generations", generations), _arguments.progress(progress)
        )

    @property
    def generation(self) -> int:
        """The generation that it has reached."""
        return self._universe.generation()

    @property
    def population(self) -> int:
        """The number of live cells."""
        return self._universe.population()

    @property
    def bounds(self) -> _arguments.Rect | None:
        """(x, y, width, height) around the live cells; None if there are none."""
        return self._universe.bounds()

    @property
    def engine(self) -> str:
        """The engine at work now; never "auto"."""
        return self._universe.engine()

    @property
    def seed(self) -> int | None:
        """As `rng`, it gives the same random updates again; None if there are none."""
        return self._universe.seed()

    def snapshot(self) -> Pattern:
        """The present state, which later advances leave alone."""
        return wrap(self._universe.snapshot())

    def view(self, area: _arguments.Rect, level: int = 0) -> NDArray[np.uint8]:
        """A grey picture in which each pixel covers 2**level x 2**level cells.

        `area` is (x, y, width, height) in pixels. A pixel is the share of its cells that are alive,
        scaled to 255 and rounded up, so that a lone cell shows at any level.
        """
        _boards.require_numpy("view()")
        x, y, width, height = _arguments.rect(area)
        for name, value in ("width", width), ("height", height), ("level", level):
            _arguments.count(name, value, _arguments.INT32_MAX)
        return self._universe.view((x, y, width, height), int(level))

    def __getstate__(self) -> dict[str, Any]:
        return {"pattern": self.snapshot(), "options": self._options}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Universe.__init__(self, state["pattern"], **state["options"])

    def __repr__(self) -> str:
        return (
            f"<vivace.Universe: generation {_core.abbreviated(self.generation)}, "
            f"population {_core.abbreviated(self.population)}, {self.engine} engine>"
        )

    def _repr_png_(self) -> bytes:
        return self.snapshot().to_png()
