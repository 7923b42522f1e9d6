"""The viewer in Chromium, with no GPU, at 1080p: served by `vivace`, and as WebAssembly."""

import json
import tempfile
from pathlib import Path

from harness import VIVACE, Command, against_target, race, require, run

PAGE = Path(__file__).parent / "viewer_page.js"
TARGET_FRAMES = 30


def make_soup(folder: str, side: int) -> Path:
    soup = Path(folder) / f"soup{side}.pbm"
    run([VIVACE, "soup", side, "--seed", "viewer", "-o", soup])
    return soup


def native(soup: Path, generations: float) -> Command:
    options = ["--json", "--engine", "dense", "--threads", "1", "-n", str(generations)]
    return ["env", "VIVACE_SIMD=sse4", VIVACE, "info", soup, *options]


def in_page(transport: str, task: str, soup: Path, amount: int) -> dict[str, float]:
    """What viewer_page.js reports, once its population has been checked."""
    command: Command = ["env", f"VIVACE_TRANSPORT={transport}", "node", PAGE, task, soup, amount]
    shown: dict[str, float] = json.loads(run(command).stdout)
    population = json.loads(run(native(soup, shown["generation"])).stdout)["population"]
    require(shown["population"] == population, "the population on the page")
    return shown


def report_frames(label: str, transport: str, soup: Path) -> None:
    shown = in_page(transport, "frames", soup, 4)
    rate = shown["frames"] / shown["seconds"]
    verdict = against_target(rate / TARGET_FRAMES, 1)
    print(f"{label}: {rate:.1f} frames a second; against {TARGET_FRAMES}: {verdict}")


def report_rate(soup: Path, side: int, generations: int) -> None:
    seconds = in_page("web", "leap", soup, generations)["seconds"]
    whole, overhead = race([native(soup, generations), native(soup, 0)])
    native_seconds = whole.wall_seconds - overhead.wall_seconds
    billions = side * side * generations / 1e9
    print(
        f"WebAssembly, {side}² board: {billions / seconds:.1f}e9 updates a second; against SSE4's "
        f"{billions / native_seconds:.1f}e9: {against_target(native_seconds / seconds, 0.5)}"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        small, large = make_soup(folder, 1024), make_soup(folder, 2048)
        report_frames("vivace view, 2048² soup", "server", large)
        report_frames("WebAssembly, 1024² soup", "web", small)
        report_rate(large, 2048, 5000)


if __name__ == "__main__":
    main()
