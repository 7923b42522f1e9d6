"""The server of `vivace view`. Its page is tested in a browser, by tests/viewer."""

import contextlib
import http.client
import json
import os
import re
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

import psutil
import pytest
from boards import UNDER_WINE, only_on_linux, only_on_posix, wait_until
from sets import GLIDER, R_PENTOMINO, as_rle, evolve


class Viewer:
    def __init__(self, process):
        self.process = process
        self.url = process.stdout.readline().strip()
        self.port = urlsplit(self.url).port
        [self.token] = parse_qs(urlsplit(self.url).query)["token"]

    def request(self, method, path, body=None, headers=None):
        headers = {"X-Vivace-Token": self.token} | (headers or {})
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, 30)) as link:
            link.request(method, path, body, {key: text for key, text in headers.items() if text})
            response = link.getresponse()
            return response.status, response.read()

    def call(self, route, content="", status=200, **fields):
        line = json.dumps({key: str(value) for key, value in fields.items()})
        actual, body = self.request("POST", f"/api/{route}", f"{line}\n{content}".encode())
        assert actual == status, body
        return body

    def fields(self, route, content="", **fields):
        return json.loads(self.call(route, content, **fields).split(b"\n", 1)[0])

    def peak_mib(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024

    def state(self, **fields):
        """The generation, and the live cells near the origin, once any step is over."""
        while True:
            body = self.call("frame", x=-32, y=-32, width=64, height=64, level=0, **fields)
            line, pixels = body.split(b"\n", 1)
            if "step" not in json.loads(line):
                cells = {(at % 64 - 32, at // 64 - 32) for at, lit in enumerate(pixels) if lit}
                return int(json.loads(line)["generation"]), cells
            fields = {}


@pytest.fixture
def viewer(vivace):
    running = Viewer(vivace.start("view", "--no-open"))
    running.call("open", as_rle(R_PENTOMINO), name="r")
    return running


@only_on_posix
def test_listens_on_loopback_only_with_a_fresh_token(vivace, viewer):
    server = psutil.Process(viewer.process.pid)
    sockets = getattr(server, "net_connections", None) or server.connections  # Before psutil 6.
    listening = [socket.laddr for socket in sockets() if socket.status == psutil.CONN_LISTEN]
    assert listening == [("127.0.0.1", viewer.port)]
    other = Viewer(vivace.start("view", "--no-open"))
    assert len(viewer.token) == 32
    assert other.token != viewer.token


def test_refused_requests_change_nothing(viewer):
    for headers, status in [
        ({"X-Vivace-Token": None}, 403),
        ({"X-Vivace-Token": viewer.token[:-1]}, 403),
        ({"X-Vivace-Token": "0" * 32}, 403),
        ({"Host": f"other.test:{viewer.port}"}, 403),
        ({"Host": f"localhost.other.test:{viewer.port}"}, 403),
        ({"Origin": "http://other.test"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Content-Length": str(2**28 + 2**20 + 1)}, 413),
        ({"Transfer-Encoding": "chunked"}, 411),
        ({"Content-Encoding": "gzip"}, 411),
    ]:
        assert viewer.request("POST", "/api/clear", "{}\n", headers)[0] == status, headers
    assert viewer.request("GET", "/api/clear")[0] == 405
    assert viewer.state() == (0, R_PENTOMINO)

    own = {"Host": "localhost:8289", "Origin": "http://localhost:8289"}
    assert viewer.request("POST", "/api/clear", "{}\n", own)[0] == 200
    assert viewer.state() == (0, set())


def test_no_file_of_the_server_is_within_reach(viewer, tmp_path):
    (tmp_path / "private.rle").write_text(as_rle(GLIDER))
    assert viewer.request("GET", "/")[1].startswith(b"<!doctype html>")
    for name in ("private.rle", str(tmp_path / "private.rle")):
        assert viewer.request("GET", f"/{name}")[0] == 404
        viewer.call("open", name, name=name, status=400)
        viewer.call("preview", name=name, status=400)


def test_bad_requests_get_a_message_and_change_nothing(viewer):
    for body in ("", "no line", "[1]\n", "{\n", '{"x": 1}\n'):
        assert viewer.request("POST", "/api/frame", body)[0] == 400
    assert b"4,096" in viewer.call("frame", x=0, y=0, width=10**6, height=1, level=0, status=400)
    assert b"larger size" in viewer.call("rule", rule="B36/S23", size="2x2", status=400)
    viewer.call("soup", size="1e9", density=50, seed="", rule="Life", edges="dead", status=400)
    viewer.call("goto", generation=-1, status=400)
    viewer.call("draw", "1 1\n2 two", status=400)
    viewer.call("export", format="mcell", status=400)
    viewer.call("move", x=0, y=0, width=0, height=1, dx=1, dy=1, status=400)
    viewer.call("fill", x=0, y=0, width="1e30", height=9, density=50, seed="", status=400)
    viewer.call("place", x=0, y=0, held=0, status=400)
    viewer.call("restore", version=2, name="later", status=400)
    viewer.call("nothing", status=400)
    assert viewer.state(advance=7) == (7, evolve(R_PENTOMINO, 7))


def test_going_back_replays_from_the_last_edit_or_else_the_start(viewer):
    viewer.state(advance=10)
    viewer.call("draw", "20 20\n21 20\n22 20")
    edited = evolve(R_PENTOMINO, 10) | {(20, 20), (21, 20), (22, 20)}
    for generation, cells in [
        (30, evolve(edited, 20)),
        (13, evolve(edited, 3)),
        (4, evolve(R_PENTOMINO, 4)),
    ]:
        viewer.call("goto", generation=generation)
        assert viewer.state() == (generation, cells)
    viewer.call("undo")
    assert viewer.state() == (13, evolve(edited, 3))
    for _ in range(2):
        viewer.call("rewind")
    assert viewer.state() == (0, R_PENTOMINO)


def test_stepping_back_keeps_each_edit_until_its_generation_is_passed(viewer):
    blocks = [{(x + dx, 20 + dy) for dx in (0, 1) for dy in (0, 1)} for x in (10, 20)]
    for block in blocks:
        viewer.state(advance=2)
        viewer.call("draw", "\n".join(f"{x} {y}" for x, y in block))
    viewer.state(advance=1)
    for generation, drawn in [(4, blocks), (3, blocks[:1]), (2, blocks[:1]), (1, []), (0, [])]:
        viewer.call("back", generations=1)
        assert viewer.state() == (generation, evolve(R_PENTOMINO, generation).union(*drawn))


def test_no_edit_loses_cells_over_the_edge_of_a_board(viewer):
    viewer.call("open", "[[1,1,1],[0,0,0]]", name="board")
    row = {"x": 0, "y": 0, "width": 3, "height": 1}
    assert b"do not fit" in viewer.call("turn", turn="clockwise", status=400, **row)
    assert viewer.fields("move", dx=5, dy=5, **row)["area"]["y"] == "1"
    held = viewer.fields("hold", "pulsar", name="pulsar")["held"]
    assert b"do not fit" in viewer.call("place", held=held, x=0, y=0, status=400)
    assert viewer.state() == (0, {(0, 1), (1, 1), (2, 1)})


def test_a_pattern_with_no_rule_takes_the_command_lines(vivace):
    viewer = Viewer(vivace.start("view", "block", "--no-open", "--rule", "HighLife:T9,9"))
    viewer.call("open", "glider", name="glider")
    assert b"B36/S23:T9,9" in viewer.call("export", format="rle")
    assert "does not fit" in viewer.fields("open", "pulsar", name="pulsar")["notes"][0]
    assert b"B36/S23\n" in viewer.call("export", format="rle")


def test_identify_says_when_its_time_ran_out(viewer):
    assert "after 0 seconds" in viewer.fields("identify", seconds=0)["text"]


def test_identify_gives_no_date_that_it_cannot_know(vivace):
    viewer = Viewer(vivace.start("view", "r-pentomino", "-n", 2000, "--no-open"))
    assert viewer.fields("identify")["text"].startswith("has settled by generation 2,000")


def test_a_pattern_that_a_browser_has_stored_opens(viewer):
    stored = (Path(__file__).parent / "stored/viewer-1.txt").read_bytes()
    assert viewer.request("POST", "/api/restore", stored)[0] == 200
    edited = evolve(R_PENTOMINO, 10) | {(20, 20), (21, 20), (22, 20)}
    for state in [(15, evolve(edited, 5)), (10, edited), (0, R_PENTOMINO)]:
        assert viewer.state() == state
        viewer.call("rewind")


@only_on_linux
def test_exports_and_uploads_keep_within_the_memory_limit(vivace):
    vivace("soup", 6000, "-o", "board.pbm")
    viewer = Viewer(vivace.start("view", "board.pbm", "--no-open", "--memory", "32M"))
    at_rest = viewer.peak_mib()
    assert len(viewer.call("export", format="csv").split(b"\n", 1)[1]) == 2 * 6000**2
    for column in range(2):
        viewer.state(advance=2)
        viewer.call("draw", "\n".join(f"{column} {y}" for y in range(30)))

    def upload(rows):
        return viewer.request(
            "POST", "/api/open", b'{"name": "a"}\n' + (b"0,1," * 499 + b"0,1\n") * rows
        )

    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(upload, [500, 15_000] * 4))
    assert [status for status, _ in replies] == [200, 400] * 4
    assert b"raise the memory that vivace view starts with" in replies[1][1]
    assert viewer.peak_mib() < at_rest + 32


@pytest.mark.parametrize("memory", ["8M", "24M"])
def test_undo_passes_a_run_that_filled_the_memory(vivace, memory):
    viewer = Viewer(vivace.start("view", "--no-open", "--memory", memory))
    viewer.call("open", "x = 3, y = 1, rule = R5,C0,M1,S2..58,B3..45,NM\n3o!", name="spreading")
    viewer.call("goto", generation="1e6")
    assert 0 < viewer.state()[0] < 10**6
    viewer.call("open", "glider", name="glider")
    for _ in range(2):
        viewer.call("undo")
    assert viewer.state() == (0, {(0, 0), (1, 0), (2, 0)})


def test_a_full_board_is_packed_at_a_bit_a_cell(vivace):
    vivace("soup", 1000, "-o", "board.pbm")
    viewer = Viewer(vivace.start("view", "board.pbm", "--no-open"))
    before = viewer.state(advance=3)
    line, parts = viewer.call("pack").split(b"\n", 1)
    assert len(parts) < 2.1 * 1000**2 / 8
    viewer.call("open", "glider", name="glider")
    assert viewer.request("POST", "/api/restore", line + b"\n" + parts)[0] == 200
    assert viewer.state() == before


def test_cancel_is_answered_while_other_requests_are_stuck(viewer):
    with contextlib.ExitStack() as stack:
        for route in ["draw"] + ["open"] * 20:
            link = http.client.HTTPConnection("127.0.0.1", viewer.port, 30)
            stack.callback(link.close)
            headers = {"X-Vivace-Token": viewer.token, "Content-Length": "100000"}
            link.request("POST", f"/api/{route}", '{"name": "a"}\n' + " " * 9000, headers)
        viewer.call("cancel")
        link.sock.setblocking(False)
        with pytest.raises(BlockingIOError):  # It has not been timed out to make way.
            link.sock.recv(1)
    assert viewer.state() == (0, R_PENTOMINO)


def test_drawing_stops_at_the_edge_of_a_board(viewer):
    viewer.call("open", "[[0,0],[0,0]]", name="board")
    viewer.call("draw", "-1 0\n0 0\n1 1\n1 2")
    assert viewer.state() == (0, {(0, 0), (1, 1)})


def test_a_taken_port_is_reported(vivace, viewer):
    message = vivace.error("view", "--no-open", "--port", viewer.port)
    cause = "" if UNDER_WINE else "Address already in use"  # Wine has no words for it.
    assert f"port {viewer.port}: {cause}" in message


@only_on_posix
def test_opens_the_browser_and_stops_in_mid_step(vivace, tmp_path):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" > {opened}.part && mv {opened}.part {opened}\n')
    browser.chmod(0o755)
    arguments = ["glider", "--engine", "reference", "--size", 20, "--edges", "wrap"]
    home = tmp_path / "my 100% home"
    (home / "snap").mkdir(parents=True)
    env = os.environ | {"BROWSER": str(browser), "HOME": str(home)}
    viewer = Viewer(vivace.start("view", *arguments, env=env))
    wait_until(opened.exists)
    assert viewer.token not in opened.read_text()
    page = Path(unquote(urlsplit(opened.read_text().strip()).path))
    assert f'content="0;url={viewer.url}"' in page.read_text()
    assert (page.parents[1], page.stat().st_mode & 0o77) == (home, 0)
    viewer.call("goto", generation="10^30")
    viewer.process.send_signal(signal.SIGINT)
    assert viewer.process.wait(30) == 130
    assert not page.parent.exists()


def saved_on_stopping(vivace, viewer, number=signal.SIGINT):
    viewer.process.send_signal(number)
    errors = viewer.process.communicate(timeout=30)[1]
    assert viewer.process.returncode == 130, errors
    return [vivace.info(file)["digest"] for file in re.findall(r"saved in (.*)", errors)]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_stopping_saves_the_edits_that_were_never_exported(vivace, viewer, number):
    Path("vivace-edits.rle").write_text("from an earlier day")
    viewer.call("draw", "20 20\n21 20\n22 20")
    start = R_PENTOMINO | {(20, 20), (21, 20), (22, 20)}
    viewer.state(advance=4)
    viewer.call("draw", "-9 -9")
    viewer.call("export", format="rle", x=0, y=0, width=2, height=2)
    viewer.state(advance=3)
    viewer.call("open", as_rle(GLIDER), name="next")
    viewer.call("draw", "9 9")
    edits = [GLIDER | {(9, 9)}, evolve(start, 4) | {(-9, -9)}, start]
    expected = [vivace.info(input=as_rle(cells))["digest"] for cells in edits]
    assert saved_on_stopping(vivace, viewer, number) == expected
    assert Path("vivace-edits.rle").read_text() == "from an earlier day"


def test_stopping_saves_an_edit_that_undo_no_longer_reaches(vivace, viewer):
    viewer.call("draw", "20 20")
    viewer.call("open", as_rle(GLIDER), name="next")
    for column in range(210):
        viewer.call("draw", f"{column} 9")
    viewer.call("export", format="rle")
    expected = vivace.info(input=as_rle(R_PENTOMINO | {(20, 20)}))["digest"]
    assert saved_on_stopping(vivace, viewer) == [expected]


def test_a_long_stroke_is_drawn_whole(viewer):
    viewer.call("clear")
    viewer.call("draw", "\n".join(f"{at % 400} {at // 400}" for at in range(100_001)))
    assert viewer.fields("summary")["summary"]["population"] == "100001"


def test_stopping_saves_nothing_that_was_exported_or_undone(vivace, viewer):
    for cell in ("20 20", "21 20"):
        viewer.call("draw", cell)
    viewer.state(advance=3)
    viewer.call("export", format="rle")
    viewer.call("draw", "9 9")
    viewer.call("undo")
    assert saved_on_stopping(vivace, viewer) == []
    assert not list(Path().iterdir())


def test_a_download_that_breaks_off_is_no_export(vivace, viewer):
    viewer.call("rule", size="6000x6000")
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", viewer.port, 30)) as link:
        link.request("POST", "/api/export", '{"format": "csv"}\n', {"X-Vivace-Token": viewer.token})
        with link.getresponse() as download:
            assert download.status == 200
    assert len(saved_on_stopping(vivace, viewer)) == 1


def test_a_pattern_is_placed_only_under_its_own_rule(viewer):
    guest = "x = 3, y = 1, rule = B36/S23\n3o!"
    assert b"cannot join" in viewer.call("hold", guest, name="guest", status=400)
    viewer.call("clear")
    viewer.state(advance=5)
    viewer.call("place", held=viewer.fields("hold", guest, name="guest")["held"], x=0, y=0)
    for text, y in ("3o!", 1), ("x = 3, y = 1, rule = B36/S23History\nACAD!", 2):
        viewer.call("place", held=viewer.fields("hold", text, name="guest")["held"], x=0, y=y)
    assert viewer.call("export", format="rle").endswith(b"rule = B36/S23\n3o$3o$3o!\n")


def test_marks_last_until_the_rule_dialog_drops_them(viewer):
    marked = "x = 5, y = 1, rule = LifeHistory\nACA.D!\n"
    viewer.call("open", marked, name="marked")
    assert viewer.call("export", format="rle").endswith(marked.encode())
    assert "blinker" in viewer.fields("identify")["text"]
    viewer.call("rule", rule="Life")
    assert viewer.call("export", format="rle").endswith(b"rule = B3/S23\n3o!\n")
