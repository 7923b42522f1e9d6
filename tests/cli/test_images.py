"""Images as sources. Pillow makes them, and says what they show."""

import gzip
import json
import random
import struct
import zlib
from pathlib import Path

import pytest
from PIL import Image, ImageOps, ImageSequence


@pytest.fixture
def board(vivace):
    return lambda name, *options: vivace.json("run", name, "-n", 0, "--to", "json", *options)


def noise(mode, size=(67, 21), seed=1):
    return Image.frombytes(mode, size, random.Random(seed).randbytes(len(mode) * size[0] * size[1]))


def dark(image, threshold=128):
    paper = Image.new("RGBA", image.size, "white")
    grey = Image.alpha_composite(paper, image.convert("RGBA")).convert("L")
    return [
        [int(grey.getpixel((x, y)) < threshold) for x in range(grey.width)]
        for y in range(grey.height)
    ]


def shown_by(name):
    with Image.open(name) as image:
        return dark(ImageOps.exif_transpose(image))


def write_png(name, size, depth, kind, rows, interlace=0, **chunks):
    """For what Pillow does not write."""
    header = struct.pack(">IIBBBBB", *size, depth, kind, 0, 0, interlace)
    data = zlib.compress(b"".join(b"\0" + row for row in rows))
    file = b"\x89PNG\r\n\x1a\n"
    for tag, body in {"IHDR": header, **chunks, "IDAT": data, "IEND": b""}.items():
        tagged = tag.encode() + body
        file += struct.pack(">I", len(body)) + tagged + struct.pack(">I", zlib.crc32(tagged))
    Path(name).write_bytes(file)


def cut_out(image):
    image.putalpha(noise("L", seed=2).point(lambda level: 255 * (level > 99)))
    return image


@pytest.mark.parametrize(
    ("name", "image", "options"),
    [
        ("a.png", noise("L").convert("1"), {}),
        ("a.png", noise("L"), {}),
        ("a.png", noise("L"), {"transparency": 17}),
        ("a.png", noise("RGB"), {}),
        ("a.png", cut_out(noise("L")), {}),
        ("a.png", cut_out(noise("RGB")), {}),
        ("a.png", noise("RGB").quantize(4), {"bits": 2}),
        ("a.png", noise("RGB").quantize(16), {"transparency": b"\0\xff\0\xff\0\0"}),
        ("a.gif", noise("RGB").quantize(200), {"interlace": False}),
        ("a.gif", noise("RGB").quantize(8), {"interlace": True, "transparency": 7}),
        ("a.ppm", noise("RGB"), {}),
    ],
)
def test_dark_is_alive(board, name, image, options):
    image.save(name, **options)
    assert board(name) == shown_by(name)


def blocks(size=(5, 3)):
    """Coarse enough that every JPEG decoder agrees on it, and with no symmetry."""
    image = Image.new("L", size, "white")
    for pixel in [(0, 0), (1, 0), (2, 0), (0, 1), (3, 2)]:
        image.putpixel(pixel, 0)
    return image.resize((8 * size[0], 8 * size[1]), Image.NEAREST)


@pytest.mark.parametrize("mode", ["L", "RGB", "CMYK"])
@pytest.mark.parametrize("progressive", [False, True])
def test_jpeg_of_every_kind(board, mode, progressive):
    coloured = ImageOps.colorize(blocks(), "navy", "yellow")
    coloured.convert(mode).save("a.jpg", progressive=progressive, icc_profile=bytes(9000))
    assert board("a.jpg") == dark(blocks())


@pytest.mark.parametrize("name", ["a.jpg", "a.png"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_rotation_tag_is_followed(board, name, orientation):
    exif = Image.Exif()
    exif.update({0x10F: "a camera", 0x112: orientation})
    blocks().save(name, exif=exif)
    upright = shown_by(name)
    assert board(name) == upright
    assert board(name, "--width", len(upright[0]) // 8) == [row[::8] for row in upright[::8]]


def test_a_rotation_tag_in_intels_byte_order(board):
    exif = b"II*\0" + struct.pack("<IHHHIHHI", 8, 1, 0x112, 3, 1, 6, 0, 0)
    write_png("a.png", (2, 1), 8, 0, [b"\0\xff"], eXIf=exif)
    assert board("a.png") == [[1], [0]]


@pytest.mark.parametrize(
    ("kind", "samples", "chunks", "cells"),
    [
        (0, [0x00FF, 0x7FFF, 0x8000, 0xFF00], {}, [1, 1, 0, 0]),
        (0, [0x0100, 0x0101], {"tRNS": b"\1\0"}, [0, 1]),
        (4, [0, 0x7F00, 0, 0x8100], {}, [0, 1]),
        (2, [0xFFFF, 0, 0xFFFF, 0, 0xFF00, 0], {}, [1, 0]),
        (6, [0, 0, 0, 0x00FF, 0, 0, 0, 0xFF00], {}, [0, 1]),
    ],
)
def test_sixteen_bits(board, kind, samples, chunks, cells):
    row = struct.pack(f">{len(samples)}H", *samples)
    write_png("a.png", (len(cells), 1), 16, kind, [row], **chunks)
    assert board("a.png") == [cells]


def test_an_interlaced_png(board):
    image = noise("L")
    passes = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2)]
    rows = [
        bytes(image.getpixel((x, y)) for x in range(left, image.width, across))
        for left, top, across, down in [*passes, (0, 1, 1, 2)]
        for y in range(top, image.height, down)
    ]
    write_png("a.png", image.size, 8, 0, rows, interlace=1)
    assert board("a.png") == shown_by("a.png") == dark(image)


@pytest.mark.parametrize("disposal", [1, 2, 3])
def test_each_frame_of_a_gif_is_a_pattern(vivace, board, disposal):
    frames = [Image.new("P", (20, 20)) for _ in range(4)]
    for number, frame in enumerate(frames):
        frame.putpalette([9, 9, 9, 0, 0, 0, 255, 255, 255])
        frame.paste(1 + (number == 2), (3 * number, number, 3 * number + 9, number + 9))
    options = {"disposal": [1, disposal, 1, 1], "transparency": 0, "optimize": False}
    frames[0].save("a.gif", save_all=True, append_images=frames[1:], **options)
    with Image.open("a.gif") as image:
        expected = [dark(frame) for frame in ImageSequence.Iterator(image)]
    every = vivace("run", "a.gif", "-n", 0, "--pick", "all", "--to", "json").stdout
    assert [json.loads(line) for line in every.splitlines()] == expected
    assert board("a.gif", "--pick", 3) == expected[2]
    assert "first of 4" in vivace("info", "a.gif").stderr
    assert "holds 4" in vivace.error("info", "a.gif", "--pick", 5)


@pytest.mark.parametrize(
    ("content", "options", "cells"),
    [
        (b"P5 3 1 255\n\0\xff\n", [], [0, 1, 1]),
        (b"P5\r\n# by hand\r\n3 1\r\n255\n\0\1\0\n", [], [0, 1, 0]),
        (b"P2\r\n3 1 # size\r\n1\r\n1 0 1", [], [1, 0, 1]),
        (b"P5 3 1 65535\n\0\0\0\1\1\0", ["--threshold", 256], [0, 0, 1]),
        (b"P2 3 1 1000 0 499 500", ["--threshold", 0.5], [0, 0, 1]),
        (b"P2 3 1 9 0 1 9", ["--invert"], [1, 0, 0]),
        (b"P2 3 1 255 0 2 1", ["--rule", "/2/3"], [0, 2, 1]),
        (b"P2 1 1 1 1 P2 2 1 1 0 1", ["--pick", 2], [0, 1]),
        (b"P3 2 1 15 15 0 0 0 15 0", [], [1, 0]),
        (b"P7\nWIDTH 2\nHEIGHT 1\nDEPTH 2\nMAXVAL 1\nENDHDR\n\0\0\0\1", [], [0, 1]),
        (b"P1 4 2 1100 1000", ["--width", 2, "--invert"], [0, 1]),
        (b"P4 3 1\n\x80", ["--invert"], [0, 1, 1]),
        (gzip.compress(b"P2 2 1 1 0 1", mtime=0), [], [0, 1]),
    ],
)
def test_netpbm(board, content, options, cells):
    Path("a").write_bytes(content)
    assert board("a", *options) == [cells]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"P5 3 2 255\n\0\0\0\0", [], "cut off"),
        (b"P2 3 2 255 0 0 0", [], "cut off"),
        (b"P5 2 1 255\n\0\0\0", [], "more data than 2x1"),
        (b"P5 2 1 255\r\n\0\n", [], "CR LF"),
        (b"P5 2 1 1\n\0\2", [], "row 1, column 2 is 2"),
        (b"P2 2 1 1 0 x", [], "row 1 is 'x'"),
        (b"P2 2 1 0 0 0", [], "highest value is '0'"),
        (b"P2 0 1 1 ", [], "no pixels"),
        (b"P2 2 1 255 0 255", ["--rule", "/2/3"], "--threshold"),
        (b"P3 1 1 1 0 0 0", ["--threshold", 300], "0 to 255"),
        (b"P2 1 1 1 0", ["--width", 100_000], "lower --width"),
        (b"P2 1 1 1 0", ["--from", "png"], "does not start as a png"),
        (b"P5 99999999999 99999999999 255\n", [], "limit"),
        (b"GIF89a\xff\xff\xff\xff\0\0\0,\0\0\0\0\1\0\1\0\0\2", [], "65535 x 65535 pixels"),
    ],
)
def test_a_bad_image_is_refused_by_its_cause(vivace, content, options, message):
    Path("a").write_bytes(content)
    assert message in vivace.error("info", "a", *options)


def test_size_is_refused_from_the_header(vivace):
    write_png("a.png", (2_000_000_000, 1), 16, 6, [])
    assert "2000000000 x 1 pixels" in vivace.error("info", "a.png")
    write_png("a.png", (30_000, 30_000), 8, 0, [])
    assert "--memory" in vivace.error("info", "a.png", "--memory", "64M")
    write_png("a.png", (10_000, 10_000), 8, 0, [], interlace=1)
    assert "--memory" in vivace.error("info", "a.png", "--memory", "64M")
    blocks().save("a.jpg")
    jpeg = Path("a.jpg").read_bytes()
    Path("a.jpg").write_bytes(jpeg.replace(struct.pack(">HH", 24, 40), b"\xfd\xe8" * 2, 1))
    assert "65000 x 65000 pixels" in vivace.error("info", "a.jpg")


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.gif"])
def test_damage_is_refused(vivace, name):
    noise("RGB").save(name)
    whole = Path(name).read_bytes()
    middle = len(whole) * 3 // 4
    Path(name).write_bytes(whole[:middle])
    assert "cut off" in vivace.error("info", name)
    Path(name).write_bytes(whole[:middle] + b"\xff\xd9" * 20 + whole[middle + 40 :])
    assert "cannot be decoded" in vivace.error("info", name)


@pytest.mark.parametrize(("name", "mode"), [("BMP", "1"), ("TIFF", "L"), ("TIFF", "I;16B")])
def test_other_kinds_of_image_are_named(vivace, name, mode):
    Image.new(mode, (3, 3)).save("a", name)
    assert f"a {name} image; convert it to PNG" in vivace.error("info", "a")


def test_the_still_of_an_animated_png_gets_a_note(vivace):
    blocks().save("a.png")
    assert vivace("info", "a.png").stderr == ""
    blocks().save("a.png", save_all=True, append_images=[ImageOps.invert(blocks())])
    assert "animated" in vivace("info", "a.png").stderr


def test_threshold_and_invert(board):
    noise("RGB").save("a.png")
    assert board("a.png", "--threshold", 40) == dark(noise("RGB"), 40)
    assert board("a.png", "--threshold", 0.5) == dark(noise("RGB"))
    assert board("a.png", "--invert") == [[1 - cell for cell in row] for row in dark(noise("RGB"))]


def test_a_white_logo_needs_inverting_and_its_background_stays_dead(vivace, board):
    Image.frombytes("LA", (3, 1), b"\xff\xff\xff\0\0\0").save("a.png")
    assert "--invert" in vivace("info", "a.png").stderr
    assert board("a.png", "--invert") == [[1, 0, 0]]


@pytest.mark.parametrize(("width", "height"), [(20, 6), (1, 1), (100, 31), (134, 42)])
def test_a_cell_is_the_mean_of_what_it_covers(board, width, height):
    noise("L").save("a.png")
    # At this size, both pixels and cells are whole blocks.
    common = noise("L").convert("F").resize((67 * width, 21 * height), Image.NEAREST)
    means = common.reduce((67, 21))
    expected = [[int(means.getpixel((x, y)) < 127.5) for x in range(width)] for y in range(height)]
    assert board("a.png", "--width", width) == expected


@pytest.mark.parametrize(
    ("grey", "options", "share"),
    [(0, [], 1), (64, [], 0.75), (230, [], 0.1), (255, [], 0), (64, ["--threshold", 64], 0.5)],
)
def test_dithering_keeps_the_tone_everywhere(board, grey, options, share):
    Image.new("L", (80, 80), grey).save("a.png")
    cells = board("a.png", "--dither", *options)
    for left, top in [(10, 10), (50, 20), (30, 60)]:
        alive = sum(sum(row[left : left + 20]) for row in cells[top : top + 20])
        assert alive / 400 == pytest.approx(share, abs=0.02)


def test_options_for_images_get_a_remark_elsewhere(vivace):
    assert "no image" in vivace("run", "glider", "--invert").stderr


@pytest.mark.parametrize(
    "command",
    [
        "run a.png --to rle -o a.png",
        "run a.pgm --to pbm -o a.pgm",
        "run plain -o plain",
        "parent plain -o plain",
        "render a.png -o a.png",
        "render a.gif -o ./a.gif",
    ],
)
def test_an_image_is_never_written_over(vivace, tmp_path, command):
    for name in ["a.png", "a.pgm", "a.gif"]:
        blocks().save(name)
    blocks().save("plain", "PNG")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    assert "would lose" in vivace.error(*command.split())
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_logo_appears_out_of_noise(vivace):
    blocks().save("logo.png")
    vivace("parent", "logo.png", "--width", 5, "--size", "11x9", "-n", 2, "-o", "noise.rle")
    vivace("render", "noise.rle", "--frames", 3, "--scale", 8, "--no-grid", "-o", "logo.gif")
    with Image.open("logo.gif") as film:
        film.seek(2)
        last = ImageOps.invert(film.convert("L"))
    assert dark(last) == dark(ImageOps.expand(blocks(), 24, "white"))
