"""What a pattern is, and what soups leave behind."""

from dataclasses import dataclass, field
from typing import Literal

from . import _arguments, _core


@dataclass(frozen=True, kw_only=True)
class Identity:
    """What `Pattern.identify` found. Whatever does not apply to its kind is None or empty."""

    kind: Literal[
        "empty", "still life", "oscillator", "spaceship", "dies", "settles", "grows", "unknown"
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
    """What it settles into: counts by apgcode, the commonest first."""
    growth: int | None
    """The cells that it gains in a period."""
    evidence: str | None
    """What shows that it grows, or why it is unknown."""

    def __str__(self) -> str:
        return self.summary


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


def census(
    soups: int,
    *,
    seed: str | int = "",
    rule: str = "B3/S23",
    first: int = 0,
    threads: int = 0,
    progress: _arguments.Progress | None = None,
) -> Census:
    """Runs 16 x 16 soups on the unbounded plane until each settles, and counts the objects.

    Soup number n, counted from `first`, is `soup(16, seed=f"{seed}{n}")`.

    >>> result = census(100, seed="demo")
    >>> result.soups, result.names["xs4_33"]
    (100, 'block')
    """
    fields = _core.census(
        _arguments.count("soups", soups),
        _arguments.seed(seed),
        _arguments.text("rule", rule),
        _arguments.count("first", first),
        _arguments.count("threads", threads, _arguments.MOST_THREADS),
        _arguments.progress(progress),
    )
    return Census(**fields)
