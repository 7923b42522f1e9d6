"""Runs solution.py on each line of boards.txt. See ../protocol.hpp.

The Python package also uses `answer`, on a function in its own process.
"""

from __future__ import annotations

import ast
import builtins
import contextlib
import json
import os
import sys
import textwrap
from collections.abc import Callable
from types import CodeType

NAMES = ("gameOfLife", "game_of_life", "gameoflife", "GameOfLife")
# LeetCode imports these unasked. Its other Python, version 2, has xrange.
MODULES = "typing string re collections heapq bisect copy math random itertools functools operator"
PRELUDE = "".join(f"from {name} import *\n" for name in MODULES.split()) + (
    f"import sys, {MODULES.replace(' ', ', ')}\nfrom builtins import pow\nxrange = range"
)
# A solution may recurse once or twice for each cell.
RECURSION_LIMIT = 10_000


def plain(value: object) -> object:
    """For NumPy's arrays and numbers."""
    return value.tolist() if hasattr(value, "tolist") else repr(value)


encode = json.JSONEncoder(default=plain, allow_nan=False, separators=(",", ":")).encode


def as_json(value: object) -> str:
    try:
        # To Python, True is 1.
        return encode(value).replace("true", "1").replace("false", "0")
    except (TypeError, ValueError):
        return repr(value)


def describe(error: BaseException) -> str:
    """The error, and the innermost line of the solution that led to it."""
    places = []
    step = error.__traceback__
    while step:
        if step.tb_frame.f_globals is not globals():
            places.append((step.tb_frame.f_code.co_filename, step.tb_lineno))
        step = step.tb_next
    own = [f"\n{file}:{line}" for file, line in places if file == places[0][0]]
    text = f"{type(error).__name__}: {error}{''.join(own[-1:])}"
    return text.encode(errors="replace").decode()


def answer(solution: Callable[[object], object], line: str) -> str:
    board = json.loads(line)
    try:
        returned = solution(board)
    except (Exception, SystemExit) as error:
        return f"error {describe(error)}"
    return f"board {as_json(board)}\t{as_json(returned)}"


def statements(source: str) -> list[CodeType]:
    """The top-level ones, but for those that try the solution out."""
    is_indented = source.lstrip("\n").startswith((" ", "\t"))
    tree = ast.parse(textwrap.dedent(source) if is_indented else source, "solution.py")

    def is_trial(node: ast.stmt) -> bool:
        return not isinstance(node, (ast.FunctionDef, ast.ClassDef)) and any(
            getattr(call.func, "attr", getattr(call.func, "id", "")) in (*NAMES, "main")
            for call in ast.walk(node)
            if isinstance(call, ast.Call)
        )

    kept = [node for node in tree.body if not is_trial(node)]
    return [compile(ast.Module([node], []), "solution.py", "exec") for node in kept]


def find_solution(space: dict[str, object]) -> Callable[[object], object] | None:
    """By its usual name, or else as the only function there is."""
    own = {name: it for name, it in space.items() if getattr(it, "__module__", "") == "solution"}
    functions = {name: it for name, it in own.items() if hasattr(it, "__code__")}
    # Methods that were pasted without their class.
    methods = {name: it for name, it in functions.items() if "self" in it.__code__.co_varnames[:1]}
    loose = {name: staticmethod(it) for name, it in functions.items() if name not in methods}
    classes = [it for it in (own.get("Solution"), *own.values()) if isinstance(it, type)]
    classes.append(type("Solution", (), {**methods, **loose}))
    found = [(owner, name) for owner in classes for name in NAMES if hasattr(owner, name)]
    others = [(owner, name) for owner in set(classes) for name in vars(owner) if name[0] != "_"]
    if not found and len(others) != 1:
        return None
    owner, name = (found or others)[0]
    return lambda board: getattr(owner(), name)(board)


def main() -> None:
    channel = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="replace")
    own_process = os.getpid()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)

    def say(line: str) -> None:
        if os.getpid() != own_process:  # A fork that came back would answer too, and fork again.
            os._exit(0)
        print("\n@vivace", line.replace("\n", "\v"), file=channel, flush=True)

    sys.path.append(sys.argv.pop())
    sys.setrecursionlimit(RECURSION_LIMIT)
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (4 << 30, 4 << 30))
    with open("solution.py", encoding="utf-8") as source, open("boards.txt") as boards:
        text, lines = source.read(), boards.readlines()
    say("started")
    try:
        code = statements(text)
    except SyntaxError as error:
        return say(f"unfit SyntaxError: {error.msg}\nsolution.py:{error.lineno}")

    module = sys.modules["solution"] = type(builtins)("solution")
    exec(PRELUDE, vars(module))
    failure = None
    try:
        for statement in code:
            exec(statement, vars(module))
    except (Exception, SystemExit) as error:
        failure = describe(error)  # No matter, if it is only a test below the solution.
    solution = find_solution(vars(module))
    if solution is None:
        return say(f"error {failure}" if failure else "unfit")
    say("ready")
    for line in lines:
        say(answer(solution, line))


if __name__ == "__main__":
    main()
