"""A pattern's pickled state: a dict of plain values, which later releases must go on reading.

The cells keep their form, so a random board takes a bit each and a quadtree is never expanded.
Cells with more states are a list of "planes", each a bit of the states, from the lowest. The
"rule" is the whole text of a rule file, if it came from one.
"""

from typing import Any

from . import _core


def _state_of_plane(plane: _core.Pattern) -> dict[str, Any]:
    if rows := plane.packed_rows():
        return {"area": rows[0], "rows": rows[1]}
    return {"macrocell": _core.spell(plane, "mc")}


def _plane_of(state: dict[str, Any]) -> _core.Pattern:
    if "rows" in state:
        return _core.from_packed_rows(state["area"], state["rows"])
    return _core.from_macrocell(state["macrocell"])


def state_of(pattern: _core.Pattern) -> dict[str, Any]:
    state: dict[str, Any] = {
        "rule": pattern.rule_definition(),
        "grid": pattern.grid(),
        "size": pattern.size(),
        "generation": pattern.generation(),
        "comments": pattern.comments(),
    }
    if pattern.has_incidental_marks():
        state["incidental_marks"] = True
    planes = [_state_of_plane(plane) for plane in pattern.state_planes()]
    return state | (planes[0] if len(planes) == 1 else {"planes": planes})


def pattern_of(state: dict[str, Any]) -> _core.Pattern:
    pattern = _core.Pattern()
    if state["size"] and 0 in state["size"]:
        # A Golly suffix cannot spell an empty board: its size 0 means unbounded.
        edges = "wrap" if state["grid"].startswith(":T") else "dead"
        pattern = pattern.overridden(None, edges, "{}x{}".format(*state["size"]))
    elif state["grid"]:
        pattern = pattern.with_grid(state["grid"])
    pattern = pattern.overridden(state["rule"], None, None)
    pattern = pattern.with_state_planes([_plane_of(one) for one in state.get("planes", [state])])
    if state.get("incidental_marks"):
        pattern = pattern.with_incidental_marks()
    return pattern.with_generation(state["generation"]).with_comments(state["comments"])
