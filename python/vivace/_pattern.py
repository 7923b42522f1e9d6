"""The immutable value that everything else makes or takes."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex

from . import _arguments, _boards, _core, _errors, _pickling, _reading
from ._analysis import Identity, Match
from ._output import PatternOutput

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class Pattern(PatternOutput):
    """Live cells, with their rule, grid, generation and comments. It never changes.

    `Pattern(matrix)` is a board of that size with dead edges, and `Pattern()` the empty plane.
    `rule`, `edges` and `size` are those of `replace`.
    x grows rightward and y downward; a board's top-left cell is (0, 0).

    `a | b`, `a & b`, `a - b` and `a ^ b` combine cells, and take the rest from `a`. The rule of
    `b` must be Life or that of `a`, unless `a` is empty and so takes it. `a <= b` says
    whether `b` has all its cells, and `(x, y) in a` whether a cell is alive. Equal patterns have
    the same cells, rule and grid; generation and comments do not count.

    >>> glider = parse("glider")
    >>> glider.advanced(4) == glider.translated(1, 1)
    True
    """

    __slots__ = ("__weakref__",)

    def __init__(
        self,
        matrix: ArrayLike | None = None,
        *,
        rule: str | None = None,
        edges: Literal["dead", "wrap", "none"] | None = None,
        size: tuple[int, int] | None = None,
    ) -> None:
        if isinstance(matrix, Pattern):
            self._value = matrix._value
        elif matrix is None:
            self._value = _core.Pattern()
        else:
            model = _core.Pattern().overridden(*_arguments.overrides(rule, None, None))
            self._value = _boards.pattern_of(matrix, model)
        if (rule, edges, size) != (None, None, None):
            self._value = self._value.overridden(*_arguments.overrides(rule, edges, size))

    @property
    def population(self) -> int:
        """The number of live cells."""
        return self._value.population()

    @property
    def generation(self) -> int:
        """The generation that the cells belong to."""
        return self._value.generation()

    @property
    def bounds(self) -> _arguments.Rect | None:
        """(x, y, width, height) around the live cells; None if there are none."""
        return self._value.bounds()

    @property
    def rule(self) -> str:
        """The canonical rule, such as "B3/S23", without the grid."""
        return self._value.rule()

    @property
    def states(self) -> int:
        """How many states the rule has. Every cell whose state is not 0 counts as live."""
        return self._value.states()

    @property
    def grid(self) -> str | None:
        """The grid as Golly spells it, such as "T30,20" for a torus; None for the plane."""
        return self._value.grid().removeprefix(":") or None

    @property
    def size(self) -> tuple[int, int] | None:
        """(width, height) of a board; None if either direction is unbounded."""
        return self._value.size()

    @property
    def comments(self) -> tuple[str, ...]:
        """One line each, without the file format's marker."""
        return tuple(self._value.comments())

    @property
    def digest(self) -> str:
        """The fingerprint of the live cells that `vivace info` prints."""
        return f"{self._value.digest():016x}"

    def advanced(
        self,
        generations: SupportsIndex = 1,
        *,
        engine: _arguments.Engine = "auto",
        threads: int = 0,
        memory: _arguments.Memory = 0,
        device: int | None = None,
        progress: _arguments.Progress | None = None,
    ) -> Pattern:
        """The pattern that many generations later. The options are those of `Universe`."""
        count = _arguments.whole("generations", generations)
        universe = _core.Universe(self._value, _arguments.universe(engine, threads, memory, device))
        universe.advance(count, _arguments.progress(progress))
        return wrap(universe.snapshot())

    def envelope(
        self,
        generations: SupportsIndex,
        *,
        threads: int = 0,
        memory: _arguments.Memory = 0,
        progress: _arguments.Progress | None = None,
    ) -> Pattern:
        """Every cell that is alive now or in any of the next `generations`.

        >>> parse("blinker").envelope(1).population
        5
        """
        count = _arguments.whole("generations", generations)
        options = _arguments.universe("auto", threads, memory)
        return wrap(_core.envelope(self._value, count, options, _arguments.progress(progress)))

    def identify(
        self,
        limit: SupportsIndex = 100_000,
        *,
        time_limit: float | None = None,
        threads: int = 0,
        memory: _arguments.Memory = 0,
        progress: _arguments.Progress | None = None,
    ) -> Identity:
        """What it is, or "unknown" if nothing shows within `limit` generations or `time_limit`.

        >>> parse("lwss").identify().speed
        'c/2 orthogonal'
        """
        fields = _core.identify(
            self._value,
            _arguments.whole("limit", limit),
            _arguments.time_limit(time_limit),
            _arguments.universe("auto", threads, memory),
            _arguments.progress(progress),
        )
        return Identity(**fields)

    def objects(
        self, limit: SupportsIndex = 1000, *, memory: _arguments.Memory = 0
    ) -> list[Object]:
        """Its separate objects, in reading order. What has no period up to `limit` is "unknown".

        >>> ash = parse("r-pentomino").advanced(1103)
        >>> [(one.dx, one.dy) for one in ash.objects() if one.name == "glider"][:2]
        [(1, -1), (-1, -1)]
        """
        found = _core.objects(
            self._value, _arguments.count("limit", limit), _arguments.memory(memory)
        )
        return [Object(**fields, pattern=wrap(cells)) for fields, cells in found]

    def find(self, what: Pattern | str, *, memory: _arguments.Memory = 0) -> list[Match]:
        """Each place where `what` occurs with dead cells around it, in any orientation and phase.

        `what` is a pattern, or a text for `parse`.

        >>> len(parse("r-pentomino").advanced(1103).find("glider"))
        6
        """
        found = _core.find(self._value, _sought("what", what), _arguments.memory(memory))
        return [Match(*fields) for fields in found]

    def count(self, what: Pattern | str, *, memory: _arguments.Memory = 0) -> int:
        """How many matches `find` has, even where they are too many to list."""
        return _core.count_matches(self._value, _sought("what", what), _arguments.memory(memory))

    def replaced(
        self, what: Pattern | str, with_: Pattern | str, *, memory: _arguments.Memory = 0
    ) -> Pattern:
        """Each match of `what` swapped for `with_`, advanced, turned and moved as `what` was."""
        old, new = _sought("what", what), _sought("with_", with_)
        return wrap(_core.replaced(self._value, old, new, _arguments.memory(memory)))

    def parent(
        self,
        generations: SupportsIndex = 1,
        margin: SupportsIndex | None = None,
        time_limit: float | None = None,
        *,
        orphan: bool = False,
        threads: int = 0,
        memory: _arguments.Memory = 0,
        progress: _arguments.Progress | None = None,
    ) -> Pattern | None:
        """A pattern that becomes this one in so many generations, or None if there is none at all.

        Args:
            margin: On the plane, how far beyond the bounds it may reach. By default that widens
                by itself. `MarginError` is raised if there is no parent within it.
            time_limit: Seconds, after which `TimeLimitError` is raised, with the nearest miss.
            orphan: Leave all around the bounds free, so that None proves a Garden of Eden.

        >>> glider = parse("glider")
        >>> glider.parent(2).advanced(2) == glider
        True
        """
        is_out_of_time, too_narrow, found, wrong_cells = _core.parent(
            self._value,
            _arguments.count("generations", generations),
            None if margin is None else _arguments.count("margin", margin),
            bool(orphan),
            _arguments.time_limit(time_limit),
            _arguments.universe("auto", threads, memory),
            _arguments.progress(progress),
        )
        if too_narrow is not None:
            raise _errors.MarginError(
                f"there is no parent within a margin of {too_narrow}; a wider margin= may have "
                "one, and orphan=True can prove that none has"
            )
        if not is_out_of_time:
            return None if found is None else wrap(found)
        error = TimeLimitError("the time limit came first; there may still be a parent")
        if found is not None:
            error.nearest, error.wrong_cells = wrap(found), wrong_cells
        raise error

    def replace(
        self,
        *,
        rule: str | None = None,
        edges: Literal["dead", "wrap", "none"] | None = None,
        size: tuple[int, int] | None = None,
        generation: SupportsIndex | None = None,
        comments: str | Iterable[str] | None = None,
    ) -> Pattern:
        """A copy with the given parts replaced.

        `size` is (width, height), and centres the cells on such a board. A Golly suffix on the
        rule, as in "B3/S23:K30*,20", sets the grid too. edges="none" gives the unbounded plane.

        >>> parse("glider").replace(size=(9, 9), edges="wrap").bounds
        (3, 3, 3, 3)
        """
        value = self._value.overridden(*_arguments.overrides(rule, edges, size))
        if generation is not None:
            value = value.with_generation(_arguments.whole("generation", generation))
        if comments is not None:
            texts = [comments] if isinstance(comments, str) else comments
            lines = (_arguments.text("a comment", text).splitlines() or [""] for text in texts)
            value = value.with_comments([line for group in lines for line in group])
        return wrap(value)

    def with_cells(
        self,
        cells: Iterable[tuple[int, int]],
        alive: bool = True,
        *,
        state: SupportsIndex | None = None,
    ) -> Pattern:
        """A copy in which these (x, y) cells are alive, or dead, or else in `state`.

        >>> Pattern().with_cells([(0, 0), (1, 0), (2, 0)]) == parse("blinker")
        True
        """
        number = int(bool(alive)) if state is None else self._state_from(0, state)
        return wrap(self._value.with_cells_set(list(map(_arguments.place, cells)), number))

    def state(self, x: SupportsIndex, y: SupportsIndex) -> int:
        """The state of one cell.

        >>> Pattern().replace(rule="WireWorld").with_cells([(5, 5)], state=3).state(5, 5)
        3
        """
        return self._value.state(_arguments.whole("x", x), _arguments.whole("y", y))

    def _state_from(self, lowest: int, state: SupportsIndex) -> int:
        number = _arguments.whole("state", state)
        if not lowest <= number < self.states:
            raise _errors.Error(
                f"state: under {self.rule} give one from {lowest} to {self.states - 1}"
            )
        return number

    def translated(self, dx: SupportsIndex, dy: SupportsIndex) -> Pattern:
        """Moved rightward and downward."""
        return wrap(self._value.translated(_arguments.whole("dx", dx), _arguments.whole("dy", dy)))

    def rotated(self, quarter_turns: SupportsIndex = 1) -> Pattern:
        """Turned clockwise: a board as a whole, an unbounded pattern about the cell (0, 0)."""
        return wrap(self._value.rotated(_arguments.whole("quarter_turns", quarter_turns) % 4))

    def flipped_x(self) -> Pattern:
        """Mirrored left to right: a board as a whole, an unbounded pattern about column 0."""
        return wrap(self._value.flipped_x())

    def flipped_y(self) -> Pattern:
        """Mirrored top to bottom: a board as a whole, an unbounded pattern about row 0."""
        return wrap(self._value.flipped_y())

    def cropped(self, area: _arguments.Rect) -> Pattern:
        """The live cells inside (x, y, width, height), where they are."""
        return wrap(self._value.cropped(_arguments.rect(area)))

    def tiled(
        self, columns: SupportsIndex, rows: SupportsIndex, dx: SupportsIndex, dy: SupportsIndex
    ) -> Pattern:
        """A lattice of copies, `dx` apart in each row and `dy` apart in each column."""
        names = ("columns", "rows", "dx", "dy")
        return wrap(self._value.tiled(*map(_arguments.whole, names, (columns, rows, dx, dy))))

    def canonical(self) -> Pattern:
        """One pattern, on the plane, for all its places and the orientations of its rule."""
        return wrap(self._value.canonical())

    def isdisjoint(self, other: Pattern) -> bool:
        """Whether no cell is alive in both."""
        return self._value.is_disjoint(unwrap("other", other))

    def cells(self, state: SupportsIndex | None = None) -> list[tuple[int, int]]:
        """The (x, y) of every live cell, or of those in `state`."""
        return self._value.live_cells(None if state is None else self._state_from(1, state))

    def __or__(self, other: Pattern) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented
        return wrap(self._value.union(other._value))

    def __and__(self, other: Pattern) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented
        return wrap(self._value.intersection(other._value))

    def __sub__(self, other: Pattern) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented
        return wrap(self._value.difference(other._value))

    def __xor__(self, other: Pattern) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented
        return wrap(self._value.symmetric_difference(other._value))

    def __le__(self, other: Pattern) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._value.is_subset(other._value)

    def __contains__(self, cell: tuple[int, int]) -> bool:
        return self._value.get(*_arguments.place(cell))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._value.equals(other._value)

    def __hash__(self) -> int:
        return hash(self._value.digest())

    def __getstate__(self) -> dict[str, Any]:
        return _pickling.state_of(self._value)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._value = _pickling.pattern_of(state)

    def __repr__(self) -> str:
        return (
            f"<vivace.Pattern: {self.rule}{self._value.grid()}, "
            f"generation {_core.abbreviated(self.generation)}, "
            f"population {_core.abbreviated(self.population)}>"
        )


@dataclass(frozen=True, kw_only=True)
class Object:
    """A part that `Pattern.objects` found, and what it does when it is left alone on the plane."""

    kind: Literal["still life", "oscillator", "spaceship", "unknown"]
    summary: str = field(repr=False)
    """One line for people, which `str` gives too."""
    apgcode: str | None
    name: str | None
    period: int | None
    dx: int | None
    """How far it moves rightward in a period."""
    dy: int | None
    """How far it moves downward in a period."""
    bounds: _arguments.Rect
    """(x, y, width, height)."""
    pattern: Pattern = field(repr=False)
    """Its cells, where they are, on the unbounded plane."""

    def __str__(self) -> str:
        return self.summary


class TimeLimitError(TimeoutError):
    """A search reached its `time_limit`, which proves nothing about whether there is an answer."""

    nearest: Pattern | None = None
    """From `parent` on a board, the nearest miss."""
    wrong_cells: int | None = None
    """In how many cells that ends up wrong."""


def wrap(value: _core.Pattern) -> Pattern:
    pattern = Pattern.__new__(Pattern)
    pattern._value = value
    return pattern


def unwrap(name: str, pattern: Pattern) -> _core.Pattern:
    if not isinstance(pattern, Pattern):
        raise TypeError(f"{name} must be a Pattern, not {type(pattern).__name__}")
    return pattern._value


def _sought(name: str, pattern: Pattern | str) -> _core.Pattern:
    return _reading.parse(pattern, {}) if isinstance(pattern, str) else unwrap(name, pattern)
