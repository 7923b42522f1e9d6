"""What a pattern is, and what soups leave behind."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from . import _arguments, _core


@dataclass(frozen=True, kw_only=True)
class Identity:
    """What `Pattern.identify` found. Whatever does not apply to its kind is None or empty."""

    kind: Literal[
        "empty",
        "still life",
        "oscillator",
        "spaceship",
        "dies",
        "settles",
        "grows",
        "explodes",
        "unknown",
    ]
    summary: str = field(repr=False)
    """One line for people, which `str` gives too."""
    period: int | None
    """Of the pattern, of what it settles into, or of its growth."""
    dx: int | None
    """How far it moves rightward in a period."""
    dy: int | None
    """How far it moves downward in a period."""
    speed: str | None
    apgcode: str | None
    name: str | None
    min_population: int | None
    max_population: int | None
    heat: float | None
    """The mean number of cells that change in a generation."""
    settles_at: int | None
    """The generation at which it is empty, or from which it repeats."""
    objects: dict[str, int] = field(hash=False)
    """What it settles into, or consists of if it is several: counts by apgcode, commonest first."""
    growth: int | None
    """The cells that it gains in a period."""
    evidence: str | None
    """What shows that it grows or explodes, or why it is unknown."""
    # The pickles of release 0.1 lack these, and take the defaults.
    min_rule: str | None = None
    """The rule with the fewest births and survivals in which it runs as it does."""
    max_rule: str | None = None
    """The rule with the most."""
    mod: int | None = None
    """The generations after which it first comes back, if it may be turned or mirrored."""
    volatility: float | None = None
    """Of the cells that are ever alive, the share that are not always so."""
    symmetry: str | None = None
    """As Catagolue names it, such as "C1" or "D4_+2"."""

    def __str__(self) -> str:
        return self.summary


@dataclass(frozen=True)
class Match:
    """A place where `Pattern.find` met what it sought: advanced by `phase`, and then turned."""

    bounds: _arguments.Rect
    """(x, y, width, height)."""
    orientation: str
    """identity, rotate_90, rotate_180, rotate_270, flip_x, flip_y, transpose or antitranspose.
    Hexagons also have rotate_N and transpose_N, where N is 60, 120, 240 or 300."""
    phase: int


class Lifespan(NamedTuple):
    """A soup's number, and the generation at which it settles."""

    soup: int
    settles_at: int


@dataclass(frozen=True, kw_only=True)
class Census:
    """What a range of soups left behind. It is the same for any number of threads."""

    soups: int
    objects: dict[str, int]
    """Counts by apgcode, the commonest first."""
    names: dict[str, str] = field(repr=False)
    """By apgcode, for the objects that have a common name."""
    first_soups: dict[str, int] = field(repr=False)
    """By apgcode, the lowest number of a soup that makes it."""
    unsettled: int
    """How many soups never settled. Nothing of theirs is among the objects."""
    unsettled_soups: list[int] = field(repr=False)
    """The lowest numbers of such soups, ten at most."""
    samples: dict[str, list[int]] = field(default_factory=dict, repr=False)
    """By apgcode or label of growth, the lowest numbers of soups that make it."""
    longest: list[Lifespan] = field(default_factory=list, repr=False)
    """The soups that take longest to settle, the longest first."""
    growth: dict[str, int] = field(default_factory=dict, repr=False)
    """What keeps soups from settling: counts by Catagolue's labels."""
    # These follow from the apgcodes, and are empty in the pickles of earlier releases.
    kinds: dict[str, str] = field(default_factory=dict, repr=False, compare=False)
    """By apgcode: "still life", "oscillator" or "spaceship"."""
    periods: dict[str, int] = field(default_factory=dict, repr=False, compare=False)
    """By apgcode."""
    speeds: dict[str, str] = field(default_factory=dict, repr=False, compare=False)
    """By apgcode, for the spaceships, such as "c/4 diagonal"."""

    @property
    def explosive(self) -> bool:
        """Whether the chaos of one soup in twenty, or more, spreads without end."""
        return _core.is_explosive(self.soups, self.growth)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Also opens the pickles of earlier releases, which lack some fields."""
        samples = {code: [number] for code, number in state["first_soups"].items()}
        empty: dict[str, Any] = {name: {} for name in ("growth", "kinds", "periods", "speeds")}
        vars(self).update(empty | {"samples": samples, "longest": []} | state)


def census(
    soups: int | None = None,
    *,
    seed: str | int = "",
    rule: str = "B3/S23",
    first: int = 0,
    threads: int = 0,
    progress: _arguments.Progress | None = None,
    size: int | tuple[int, int] = 16,
    density: float = 0.5,
    symmetry: str = "C1",
    samples: int = 1,
    longest: int = 0,
    haul: _arguments.Path | None = None,
    time_limit: float | None = None,
) -> Census:
    """Runs random soups on the unbounded plane until each settles, and counts the objects.

    Soup number n, counted from `first`, is `soup(16, seed=f"{seed}{n}")`, or likewise with the
    `size` (a side, or width and height), `density` and `symmetry` given. The result lists `samples`
    soups for each object, and the `longest` longest-lived ones. `haul` names a file for the counts
    in apgsearch's format. Nothing is sent anywhere. After `time_limit` seconds it returns the count
    of the soups so far; `soups` is then optional.

    >>> result = census(100, seed="demo")
    >>> result.soups, result.names["xs4_33"]
    (100, 'block')
    """
    if soups is None and time_limit is None:
        raise TypeError("census() needs soups, or time_limit")
    sides = size if isinstance(size, tuple | list) else (size, size)
    width, height = _arguments.numbers("size", sides, ("width", "height"))
    options = {
        "seed": _arguments.seed(seed),
        "rule": _arguments.text("rule", rule),
        "first": _arguments.count("first", first),
        "threads": _arguments.count("threads", threads, _arguments.MOST_THREADS),
        "width": _arguments.count("width", width),
        "height": _arguments.count("height", height),
        "density": _arguments.real("density", density),
        "symmetry": _arguments.text("symmetry", symmetry),
        "samples": _arguments.count("samples", samples, _arguments.INT32_MAX),
        "longest": _arguments.count("longest", longest, _arguments.INT32_MAX),
        "time_limit": _arguments.time_limit(time_limit),
    }
    fields = _core.census(
        _arguments.INT64_MAX - first if soups is None else _arguments.count("soups", soups),
        options,
        None if haul is None else _arguments.output(haul),
        _arguments.progress(progress),
    )
    fields["longest"] = [Lifespan(*pair) for pair in fields["longest"]]
    return Census(**fields)


def rules_near(rule: str) -> list[str]:
    """The 102 isotropic rules that differ from `rule` in one birth or one survival.

    >>> "B3-q/S23" in rules_near("B3/S23")
    True
    """
    return _core.rules_near(_arguments.text("rule", rule))
