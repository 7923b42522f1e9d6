"""`vivace render`: Pillow decodes the pictures, whose pixels are compared with cells."""

import random
import re

import pytest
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
        ("x = 0, y = 0\n!", [], 1),
    ],
)
def test_without_frames_a_gif_is_one_loop(render, source, options, frames):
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
        ("a.png", ["--scale", 1.5], 2, "whole number"),
        ("a.png", ["--scale", 0], 2, "not a scale"),
        ("a.png", ["--scale", "1/inf"], 2, "not a scale"),
        ("a.png", ["--area", "1,2,3"], 2, "X,Y,WIDTH,HEIGHT"),
        ("a.png", ["--area", "0,0,0,5"], 2, "at least 1"),
        ("a.jpg", [], 2, ".png or .gif"),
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
