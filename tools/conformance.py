"""Compares Vivace with bgolly on every pattern file in a folder, and in its zips.

The cells, their states and their position must agree as the file is loaded, and again N
generations later. Files that only one of the two accepts are listed with its reason. The exit
status is 1 if any file gave different cells.
"""

import argparse
import gzip
import os
import re
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

BIN = Path(os.environ.get("VIVACE_BIN", Path(__file__).parent.parent / "build/release/bin"))
GOLLY_RULES = "/usr/share/golly/Rules/"
GOLLY_FAREWELL = b"Buh-bye!\n"  # Its `quit` command says this, and exits as if it had failed.
SUFFIXES = {".rle", ".cells", ".lif", ".life", ".l", ".mc", ".mcl"}
RULE_SUFFIXES = (".rule", ".table", ".tree")

SAME = "same"
DIFFERENT = "DIFFERENT"
REFUSED = "refused by vivace"
UNCOMPARED = "not compared"


class RunError(Exception):
    """A program gave no result; the message says why."""


@dataclass(frozen=True)
class Case:
    """A pattern as Vivace is told of it, and as a file for bgolly, which opens no zip."""

    name: str
    source: tuple[str, ...]
    file: Path


@dataclass(frozen=True)
class Snapshot:
    """An RLE body, and where its first cell is in Golly's coordinates."""

    body: str
    x: int
    y: int

    def cells(self) -> dict[tuple[int, int], str]:
        """The letters of each state but 0."""
        cells: dict[tuple[int, int], str] = {}
        x, y = self.x, self.y
        for digits, tag in re.findall(r"(\d*)([p-y]?[^\d!])", self.body):
            count = int(digits or 1)
            if tag == "$":
                x, y = self.x, y + count
                continue
            if tag not in "b.":
                cells.update(((column, y), tag.replace("o", "A")) for column in range(x, x + count))
            x += count
        return cells

    def agrees_with(self, other: "Snapshot") -> bool:
        return self == other or self.cells() == other.cells()


def run(command: list[str], seconds: float, commands: str = "") -> str:
    try:
        done = subprocess.run(
            command, input=commands.encode(), capture_output=True, timeout=seconds, check=False
        )
    except subprocess.TimeoutExpired as timeout:
        raise TimeoutError(f"{Path(command[0]).name} took over {seconds:g} s") from timeout
    if done.returncode != 0 and not done.stdout.endswith(GOLLY_FAREWELL):
        said = (done.stdout + done.stderr).decode(errors="replace").strip().splitlines()
        raise RunError(said[-1] if said else f"status {done.returncode}")
    return done.stdout.decode(errors="replace")


def body_of(rle: str) -> str:
    lines = rle.split("\n@RULE")[0].splitlines()
    return "".join(line for line in lines if not line.startswith(("#", "x =")))


def field(pattern: str, text: str, default: str) -> str:
    match = re.search(pattern, text, re.MULTILINE)
    return match[1] if match else default


def content_of(file: Path) -> bytes:
    content = file.read_bytes()
    return gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content


def golly_options(file: Path, rule: str) -> list[str]:
    """bgolly never picks its algorithm from the file."""
    if re.fullmatch(r"R\d+,C.*", rule):
        return ["-a", "Larger than Life"]
    if rule in ("JvN29", "Nobili32", "Hutton32"):
        return ["-a", "JvN"]
    if re.fullmatch(r"([^/]*/[^/]*|MAP.*)/\d{1,3}[HV]?", rule):
        return ["-a", "Generations"]
    if not re.fullmatch(r"B\S*/S\S*|MAP\S*|W\d+", rule) or rule.endswith(("History", "Super")):
        beside = any((file.parent / f"{rule}{suffix}").exists() for suffix in RULE_SUFFIXES)
        return ["-a", "RuleLoader", "-s", f"{file.parent}/" if beside else GOLLY_RULES]
    return ["-h"] if content_of(file).startswith(b"[M2]") else []


def golly_snapshot(file: Path, rule: str, start: int, steps: int, seconds: float) -> Snapshot:
    name, bounded, _ = rule.partition(":")
    bgolly = ["bgolly", "-q", "-q", *golly_options(file, name)]
    with tempfile.TemporaryDirectory() as folder:
        # It passes over a position and a generation that stand below other comments.
        content = content_of(file)
        if late := re.search(rb"\n(#CXRLE .*\n)", content):
            file = Path(folder, "in.rle")
            file.write_bytes(late[1] + content)
        saved = Path(folder, "out.rle")
        run([*bgolly, "-m", str(start + steps), "-o", str(saved), str(file)], seconds)
        body = body_of(saved.read_text())
        # Its RLE has no position, so a second run asks for that. A bounded grid steps only by one.
        script = "step 1\n" * steps if bounded or steps == 0 else f"step {steps}\n"
        said = run([*bgolly, "--exec", "-", str(file)], seconds, script + "edges\nquit\n")
    x, y = field(r"Bounding box (\S+ \S+)", said.replace(",", ""), "0 0").split()
    return Snapshot(body, int(x), int(y))


def compare(case: Case, generations: int, seconds: float) -> tuple[str, str]:
    """The verdict on one file, and its reason."""
    for steps in sorted({0, generations}):
        command = [str(BIN / "vivace"), "run", *case.source, "-n", str(steps), "--to", "rle"]
        try:
            try:
                rle = run([*command, "--keep-states", "--threads", "1"], seconds)
            except RunError as error:
                reason = str(error).replace(case.source[0], "", 1)
                return (UNCOMPARED if "too large for" in reason else REFUSED), reason
            x, y = field(r"^#CXRLE Pos=(\S+)", rle, "0,0").split(",")
            start = int(field(r"^#CXRLE .*Gen=(\d+)", rle, "0")) - steps if steps else 0
            rule = field(r"^x = .*rule = (.*)", rle, "")
            theirs = golly_snapshot(case.file, rule, start, steps, seconds)
        except TimeoutError as error:
            return UNCOMPARED, str(error)
        except RunError as error:
            return UNCOMPARED, f"bgolly: {error}"
        if not Snapshot(body_of(rle), int(x), int(y)).agrees_with(theirs):
            return DIFFERENT, f"after {steps} generations"
    return SAME, ""


def names_pattern(name: str) -> bool:
    name = Path(name).name.lower()
    return Path(name.removesuffix(".gz")).suffix in SUFFIXES and not name.startswith("._")


def cases_in(file: Path, name: str, scratch: Path) -> list[Case]:
    if file.suffix.lower() != ".zip":
        return [Case(name, (str(file),), file)] if names_pattern(file.name) else []
    folder = Path(tempfile.mkdtemp(dir=scratch))
    cases: list[Case] = []
    with zipfile.ZipFile(file) as archive:
        for member in archive.namelist():
            if member.endswith(RULE_SUFFIXES):
                (folder / Path(member).name).write_bytes(archive.read(member))
            elif names_pattern(member):
                pick = str(len(cases) + 1)
                copy = folder / f"{pick}-{Path(member).name}"
                copy.write_bytes(archive.read(member))
                cases.append(Case(f"{name}/{member}", (str(file), "--pick", pick), copy))
    return cases


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev conformance", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("-n", "--generations", type=int, default=1000, help="default: 1000")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="default: all cores")
    parser.add_argument("--timeout", type=float, default=60, help="seconds per run; default: 60")
    options = parser.parse_args()
    folder = options.folder.resolve()

    verdicts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        cases = [
            case
            for file in sorted(filter(Path.is_file, folder.rglob("*")))
            for case in cases_in(file, str(file.relative_to(folder)), Path(scratch))
        ]
        if not cases:
            parser.error(f"{options.folder} holds no pattern files")
        results = pool.map(lambda case: compare(case, options.generations, options.timeout), cases)
        for case, (verdict, reason) in zip(cases, results, strict=True):
            verdicts[verdict] += 1
            if verdict != SAME:
                print(f"{verdict}: {case.name}: {reason}", flush=True)
    print(f"{len(cases)} files: " + ", ".join(f"{n} {word}" for word, n in verdicts.most_common()))
    return 1 if verdicts[DIFFERENT] else 0


if __name__ == "__main__":
    sys.exit(main())
