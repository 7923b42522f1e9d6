"""A pattern's pickled state: a dict of plain values, which later releases must go on reading.

The cells keep their form, so a random board takes a bit each and a quadtree is never expanded.
"""

from typing import Any

from . import _core


def state_of(pattern: _core.Pattern) -> dict[str, Any]:
    state: dict[str, Any] = {
        "rule": pattern.rule(),
        "grid": pattern.grid(),
        "size": pattern.size(),
        "generation": pattern.generation(),
        "comments": pattern.comments(),
    }
    if rows := pattern.packed_rows():
        state["area"], state["rows"] = rows
    else:
        state["macrocell"] = _core.spell(_core.Pattern().union(pattern), "mc")
    return state


def pattern_of(state: dict[str, Any]) -> _core.Pattern:
    if "rows" in state:
        pattern = _core.from_packed_rows(state["area"], state["rows"])
    else:
        pattern, _ = _core.load(state["macrocell"], b"pickle", "mc", 0, 0)
    if state["size"] and 0 in state["size"]:
        # A Golly suffix cannot spell an empty board: its size 0 means unbounded.
        edges = "wrap" if state["grid"].startswith(":T") else "dead"
        pattern = pattern.overridden(None, edges, "{}x{}".format(*state["size"]))
    elif state["grid"]:
        pattern = pattern.with_grid(state["grid"])
    pattern = pattern.overridden(state["rule"], None, None)
    return pattern.with_generation(state["generation"]).with_comments(state["comments"])
