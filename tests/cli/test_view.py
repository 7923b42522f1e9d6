"""The server of `vivace view`. Its page is tested in a browser, by tests/viewer."""

import contextlib
import http.client
import json
import os
import signal
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from boards import wait_until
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


def test_listens_on_loopback_only_with_a_fresh_token(vivace, viewer):
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    listening = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f"{viewer.port:04X}")]
    assert listening == [f"0100007F:{viewer.port:04X}"]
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
        ({"Content-Length": str(2**28 + 1)}, 413),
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
    viewer.call("reset")
    assert viewer.state() == (0, R_PENTOMINO)


def test_drawing_stops_at_the_edge_of_a_board(viewer):
    viewer.call("open", "[[0,0],[0,0]]", name="board")
    viewer.call("draw", "-1 0\n0 0\n1 1\n1 2")
    assert viewer.state() == (0, {(0, 0), (1, 1)})


def test_a_taken_port_is_reported(vivace, viewer):
    message = vivace.error("view", "--no-open", "--port", viewer.port)
    assert f"port {viewer.port}: Address already in use" in message


def test_opens_the_browser_and_stops_in_mid_step(vivace, tmp_path):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" > {opened}.part && mv {opened}.part {opened}\n')
    browser.chmod(0o755)
    arguments = ["glider", "--engine", "reference", "--size", 20, "--edges", "wrap"]
    viewer = Viewer(vivace.start("view", *arguments, env=os.environ | {"BROWSER": str(browser)}))
    wait_until(opened.exists)
    assert opened.read_text().strip() == viewer.url
    viewer.call("goto", generation="10^30")
    viewer.process.send_signal(signal.SIGINT)
    assert viewer.process.wait(30) == 130
