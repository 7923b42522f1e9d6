"""`vivace render`: Pillow decodes the pictures, whose pixels are compared with cells."""

import os
import random
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from boards import only_on_posix
from PIL import Image, ImageSequence
from sets import GLIDER, R_PENTOMINO, as_matrix, as_rle, corner, evolve, moved

BACKGROUND = {"dark": (13, 18, 32), "light": (252, 251, 247)}
LIVE = {"dark": (126, 248, 208), "light": (28, 42, 98)}


@pytest.fixture
def render(vivace, tmp_path):
    """Renders a built-in name or the text of a file, and returns the frames."""

    def frames(source, name, *options):
        operand = source if re.fullmatch("[a-z-]+", source) else "-"
        vivace("render", operand, "-o", tmp_path / name, *options, input=source)
        with Image.open(tmp_path / name) as image:
            assert name.endswith(".png") or image.info["loop"] == 0
            return [frame.convert("RGB") for frame in ImageSequence.Iterator(image)]

    return frames


def cells_in(picture, scale, theme="dark"):
    """The live cells, judged by their middles, each of which must be exactly live or dead."""
    assert picture.width % scale == picture.height % scale == 0
    middles = {
        (x, y): picture.getpixel((x * scale + (scale - 1) // 2, y * scale + (scale - 1) // 2))
        for x in range(picture.width // scale)
        for y in range(picture.height // scale)
    }
    assert set(middles.values()) <= {LIVE[theme], BACKGROUND[theme]}
    return {cell for cell, colour in middles.items() if colour == LIVE[theme]}


def lit_pixels(picture):
    pixels = enumerate(picture.getdata())
    return {divmod(at, picture.width)[::-1] for at, rgb in pixels if rgb != BACKGROUND["dark"]}


def random_cells(width, height):
    chance = random.Random(6)
    return {(x, y) for x in range(width) for y in range(height) if chance.random() < 0.4}


@pytest.mark.parametrize("theme", ["dark", "light"])
@pytest.mark.parametrize("scale", [1, 3, 5, 16])
def test_a_board_is_drawn_cell_for_cell(render, scale, theme):
    cells = random_cells(67, 13)
    [picture] = render(as_matrix(cells, 67, 13), "a.png", "--scale", scale, "--theme", theme)
    assert picture.size == (67 * scale, 13 * scale)
    assert cells_in(picture, scale, theme) == cells


def test_grid_lines_come_with_zoom_and_can_be_left_out(render):
    def colours(*options):
        return len(render("[[0,0],[0,0]]", "a.png", *options)[0].getcolors())

    assert colours("--scale", 4) == 1
    assert colours("--scale", 5) == 2
    assert colours("--scale", 5, "--no-grid") == 1


def test_an_area_shows_its_cells_at_the_generation_asked_for(render):
    area = ["--area", "-7,-9,20,15", "--scale", 2]
    [picture] = render(as_rle(R_PENTOMINO), "a.png", "-n", 60, *area)
    expected = moved(evolve(R_PENTOMINO, 60), 7, 9)
    assert cells_in(picture, 2) == {(x, y) for x, y in expected if 0 <= x < 20 and 0 <= y < 15}


def test_zoomed_out_pixels_brighten_with_density(render):
    counts = [0, 1, 4, 16, 64, 256]
    cells = {(16 * at + n % 16, n // 16) for at, count in enumerate(counts) for n in range(count)}
    [picture] = render(as_matrix(cells, 16 * len(counts), 16), "a.png", "--scale", "1/16")
    brightness = list(picture.convert("L").getdata())
    assert len(brightness) == len(counts)
    assert brightness == sorted(set(brightness))
    assert picture.getpixel((len(counts) - 1, 0)) == LIVE["dark"]


def test_a_lone_glider_shows_at_any_distance(render):
    source = as_rle(GLIDER | moved({(0, 0), (1, 0), (0, 1), (1, 1)}, -10, 0))
    [picture] = render(source, "a.png", "-n", "10^100")
    assert 1000 <= max(picture.size) <= 2048
    block, glider = sorted(lit_pixels(picture))
    assert glider[0] - block[0] > 0.9 * picture.width
    assert picture.convert("L").getpixel(glider) > 80


def test_each_frame_is_its_generation_and_the_whole_run_fits(render):
    frames = render(as_rle(R_PENTOMINO), "a.gif", "--frames", 12, "--every", 9, "--scale", 2)
    shown = [cells_in(frame, 2) for frame in frames]
    assert shown == [moved(evolve(R_PENTOMINO, 9 * n), *corner(shown[0])) for n in range(12)]


@pytest.mark.parametrize(
    ("source", "options", "frames"),
    [
        ("block", [], 1),
        ("blinker", [], 2),
        ("pulsar", [], 3),
        ("pulsar", ["--every", 2], 3),
        ("pentadecathlon", ["--every", 6], 5),
        ("glider", [], 4),
        ("glider", ["--size", "30x30", "--edges", "wrap"], 120),
        ("r-pentomino", [], 100),
        ("diehard", [], 131),
        ("diehard", ["--every", 50], 4),
        ("diehard", ["--trail"], 131),
        ("diehard", ["--frames", 140, "--trail"], 140),
        ("o!", [], 2),
        ("2o$o!", [], 2),
        ("4o!", [], 3),  # Six cells, and then the six of a beehive.
        ("[[1,1],[1,0]]", [], 2),
        ("3o5bo!", ["--every", 2], 2),
        ("3o5bo!", [], 100),
        ("x = 0, y = 0\n!", [], 1),
    ],
)
def test_without_frames_a_gif_is_one_loop_or_ends_frozen(render, source, options, frames):
    assert len(render(source, "a.gif", "--scale", 1, *options)) == frames


def test_the_camera_keeps_pace_with_a_spaceship(render):
    # A glider moves a cell in four frames, which at scale 4 is a pixel in each.
    frames = [lit_pixels(frame) for frame in render(as_rle(GLIDER), "a.gif", "--scale", 4)]
    left, top = corner(frames[0])
    assert len(frames) == 4
    for n, pixels in enumerate(frames):
        assert pixels == {
            (left + 4 * x + i - n, top + 4 * y + j - n)
            for x, y in evolve(GLIDER, n)
            for i in range(4)
            for j in range(4)
        }


def test_fps_sets_the_delay(vivace, tmp_path):
    vivace("render", "blinker", "--fps", 25, "-o", tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as image:
        assert image.info["duration"] == 40


def test_a_board_with_no_cells_gives_a_blank_picture(render):
    assert cells_in(render("[]", "a.png", "--scale", 3)[0], 3) == set()


@pytest.mark.parametrize(
    ("name", "options", "status", "message"),
    [
        ("a.png", ["--scale", 10_000], 1, "limit is 65,535"),
        ("a.gif", ["--area", "0,0,20000,20000", "--scale", 1], 1, "16,384 x 16,384"),
        ("a.gif", ["--frames", 2, "--every", "2^200", "--scale", 1], 1, "limit"),
        ("a.gif", ["--frames", "1e9"], 2, "1,000,000"),
        ("a.gif", ["--every", 0], 2, "at least 1"),
        ("a.png", ["--frames", 5], 2, ".gif"),
        ("a.svg", ["--hold", 1], 2, "one frame"),
        ("a.gif", ["--hold", 1000], 2, "600"),
        ("a.gif", ["--fps", 60], 2, "a GIF cannot"),
        ("a.png", ["--scale", 1.5], 2, "whole number"),
        ("a.png", ["--scale", 0], 2, "not a scale"),
        ("a.png", ["--scale", "1/inf"], 2, "not a scale"),
        ("a.png", ["--area", "1,2,3"], 2, "X,Y,WIDTH,HEIGHT"),
        ("a.png", ["--area", "0,0,0,5"], 2, "at least 1"),
        ("a.jpg", [], 2, ".png, .svg, .gif"),
    ],
)
def test_a_refusal_says_why_and_keeps_the_old_file(
    vivace, tmp_path, name, options, status, message
):
    file = tmp_path / name
    file.write_text("old")
    assert message in vivace.error("render", "glider", "-o", file, *options, status=status)
    assert list(tmp_path.iterdir()) == [file]
    assert file.read_text() == "old"


def colours_at(picture):
    return {(x, y): picture.getpixel((x, y)) for x, y in lit_pixels(picture)}


def test_states_have_their_rules_colours(render):
    source = "x = 3, y = 1, rule = 345/2/4\nABC!"
    options = ["--scale", 1, "--area", "0,0,3,1"]
    [still] = render(source, "a.png", *options)
    first, second = render(source, "a.gif", "--frames", 2, *options)

    red, orange, yellow = (255, 0, 0), (255, 127, 0), (255, 255, 0)
    assert colours_at(still) == colours_at(first) == {(0, 0): red, (1, 0): orange, (2, 0): yellow}
    assert colours_at(second) == {(0, 0): orange, (1, 0): yellow}


def test_a_trail_shades_every_generation_so_far(render):
    options = ["--trail", "--scale", 1, "--area", "0,0,12,12", "-n", 5]
    [still] = render(as_rle(GLIDER), "a.png", *options)
    frames = render(as_rle(GLIDER), "a.gif", "--frames", 3, "--every", 7, *options)

    for picture, generation in zip([still, *frames], [5, 5, 12, 19], strict=True):
        colours = colours_at(picture)
        assert {at for at in colours if colours[at] == LIVE["dark"]} == evolve(GLIDER, generation)
        assert set(colours) == set().union(*(evolve(GLIDER, n) for n in range(generation + 1)))


def test_the_first_frame_and_the_last_are_held(vivace):
    vivace("render", "glider", "--fps", 10, "--hold", 1.5, "-o", "a.gif")
    with Image.open("a.gif") as image:
        durations = [frame.info["duration"] for frame in ImageSequence.Iterator(image)]
    assert durations == [1500, 100, 100, 1500]


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (as_matrix(random_cells(67, 13), 67, 13), ["--scale", 1, "--theme", "light"]),
        (as_matrix(random_cells(67, 13), 67, 13), ["--scale", "1/4"]),
        ("x = 3, y = 1, rule = 345/2/4\nABC!", ["--scale", 1]),
        (as_rle(GLIDER), ["--scale", 1, "--trail", "-n", 9]),
    ],
    ids=["cells", "densities", "states", "trail"],
)
def test_an_svg_shows_what_the_png_does(vivace, render, source, options):
    [expected] = render(source, "a.png", *options)
    vivace("render", "-o", "a.svg", *options, input=source)
    svg = ElementTree.parse("a.svg").getroot()
    assert svg.get("viewBox") == f"0 0 {expected.width} {expected.height}"
    painted = Image.new("RGB", expected.size, svg[0].get("fill"))
    for path in svg[1:]:
        for run in path.get("d").replace("z ", "z").split("z")[:-1]:
            x, y, length = map(int, re.fullmatch(r"M(\d+) (\d+)h(\d+)v1h-\3", run).groups())
            painted.paste(path.get("fill"), (x, y, x + length, y + 1))
    assert painted.tobytes() == expected.tobytes()


needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")


@only_on_posix
@needs_ffmpeg
@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
def test_a_video_plays_each_generation(vivace, name):
    options = ["--area", "0,0,7,5", "--scale", 15, "--frames", 5, "--fps", 4, "--hold", 0.5]
    vivace("render", "-o", name, *options, input=as_rle(GLIDER))
    subprocess.run(["ffmpeg", "-v", "error", "-i", name, "-r", "4", "%d.png"], check=True)

    def is_near(colour, other):
        return max(abs(a - b) for a, b in zip(colour, other, strict=True)) < 16

    for number, generation in enumerate([0, 0, 1, 2, 3, 4, 4], 1):
        with Image.open(f"{number}.png") as frame:
            assert frame.size == (106, 76)
            for x, y in ((x, y) for x in range(7) for y in range(5)):
                wanted = LIVE if (x, y) in evolve(GLIDER, generation) else BACKGROUND
                assert is_near(frame.getpixel((15 * x + 7, 15 * y + 7)), wanted["dark"])
    assert not os.path.exists("8.png")


def test_a_video_without_ffmpeg_is_refused_before_the_run(vivace, tmp_path):
    arguments = ["render", "acorn", "-n", "10^30", "--engine", "sparse", "-o", "a.mp4"]
    assert "needs ffmpeg" in vivace.error(*arguments, env=os.environ | {"PATH": str(tmp_path)})
    assert not list(tmp_path.iterdir())


@only_on_posix
@needs_ffmpeg
def test_a_video_that_outgrows_the_limit_on_files_says_so(vivace):
    job = vivace.command("render", "acorn", "--frames", 5, "-o", "a.mp4")
    shell = ["sh", "-c", 'ulimit -c 0; ulimit -f 1; exec "$@"', "sh"]
    done = subprocess.run(shell + job, capture_output=True, text=True, check=False)
    assert "raise `ulimit -f`" in done.stderr
    assert not list(Path().iterdir())


@only_on_posix
@needs_ffmpeg
def test_a_failure_of_ffmpeg_is_passed_on_and_keeps_the_old_file(vivace, tmp_path):
    file = tmp_path / "a.mp4"
    file.write_text("old")
    too_wide = ["--area", "0,0,40000,2", "--scale", 1]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    message = vivace.error("render", "acorn", "-o", file, *too_wide, env=environment)
    assert "ffmpeg made no video (exit status" in message
    assert list(tmp_path.iterdir()) == [file]
    assert file.read_text() == "old"


has_player = (Path(__file__).parents[2] / "dist/vivace.js").exists()


@pytest.mark.skipif(has_player, reason="does not apply: `./dev web` has made the player")
def test_a_build_with_no_player_says_how_to_get_it(vivace):
    assert "./dev web" in vivace.error("render", "glider", "-o", "a.html")
    assert not os.path.exists("a.html")


@pytest.mark.parametrize("option", ["--scale=4", "--frames=9", "--trail", "--no-grid", "--hold=1"])
def test_a_page_refuses_what_it_would_ignore(vivace, option):
    assert (
        "a web page frames" in vivace("render", "glider", "-o", "a.html", option, status=2).stderr
    )


def test_a_page_refuses_random_updates(vivace):
    error = vivace.error("render", "[[1,1,1]]", "-o", "a.html", "--noise=0.1", "--seed=1", status=2)
    assert "a web page" in error
