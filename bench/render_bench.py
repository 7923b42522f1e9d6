"""A picture of a 6-million-cell metapixel pattern, and the memory of short and long animations."""

import tempfile
from pathlib import Path

from harness import VIVACE, against_target, golly_pattern, race, require, run
from PIL import Image  # type: ignore[import-not-found]


def metapixel(folder: Path) -> None:
    source = golly_pattern("metapixel-galaxy.mc.gz")
    picture = folder / "galaxy.png"
    render, load = race([[VIVACE, "render", source, "-o", picture], [VIVACE, "info", source]])
    with Image.open(picture) as image:
        width, height = image.size
        shades = len(image.getcolors())
    require(min(width, height) > 900 and shades > 4, "a large picture, shaded by density")
    print(
        f"metapixel galaxy, {width} x {height}: {render.wall_seconds:.3f} s"
        f" ({render.cpu_seconds:.3f} s of CPU; `info` takes {load.cpu_seconds:.3f});"
        f" against 1 s: {against_target(1 / render.wall_seconds, 1)}"
    )


def streaming(folder: Path) -> None:
    soup, animation = folder / "soup.pbm", folder / "soup.gif"
    run([VIVACE, "soup", "512x512", "--seed", "render", "-o", soup])
    for frames in (20, 1000):
        result = run([VIVACE, "render", soup, "--frames", frames, "-o", animation])
        with Image.open(animation) as image:
            require(image.n_frames == frames, "the number of frames")
        print(
            f"512 x 512 soup, {frames} frames: {result.cpu_seconds:.2f} s of CPU,"
            f" a file of {animation.stat().st_size / 2**20:.1f} MiB,"
            f" at most {result.peak_mib:.0f} MiB of memory"
        )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        metapixel(Path(folder))
        streaming(Path(folder))


if __name__ == "__main__":
    main()
