import threading
import xml.etree.ElementTree

import numpy as np
import pytest

import vivace

EXAMPLE = [[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]]


class Solution:
    def gameOfLife(self, board):
        print(board)
        padded = np.pad(board, 1)
        block = sum(np.roll(padded, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1))
        board[:] = ((block == 3) | (block == 4) & (padded == 1))[1:-1, 1:-1]


def test_a_right_solution_passes_in_silence(capsys):
    report = vivace.check(Solution().gameOfLife)
    assert report and (report.verdict, report.board, report.mistake) == ("right", None, None)
    assert str(report).startswith("right on all")
    assert capsys.readouterr().out == ""


def test_a_wrong_one_is_reported_as_by_the_command(tmp_path):
    def rebinding(board):
        board = [row[:] for row in board]
        vivace.step(board)

    report = vivace.check(rebinding)
    assert not report
    assert (report.verdict, report.mistake) == ("wrong", "not_in_place")
    assert (report.board, report.expected, report.got) == ([[1]], [[0]], [[1]])
    file = tmp_path / "s.py"
    file.write_text("def gameOfLife(board):\n    board = [[0]]\n")
    assert str(vivace.check(file)) == str(report)
    report = vivace.check(vivace.step, rule="B36/S23")
    assert (report.mistake, report.rule) == ("other_rule", "B3/S23")


def test_a_crash_and_a_loop_get_their_verdicts_on_any_thread():
    def looping(board):
        while len(board) == 2:
            try:  # noqa: SIM105
                board[5]
            except Exception:
                pass
        vivace.step(board)

    reports = [vivace.check(lambda board: board[1])]
    thread = threading.Thread(target=lambda: reports.append(vivace.check(looping, time_limit=1)))
    thread.start()
    thread.join()
    assert [(report.verdict, report.board) for report in reports] == [
        ("crashed", [[0]]),
        ("timed out", [[0], [0]]),
    ]
    assert reports[0].message.startswith(f"IndexError: list index out of range\n{__file__}:")


def test_ctrl_c_is_the_users_and_not_a_crash():
    def interrupted(board):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        vivace.check(interrupted)
    with pytest.raises(TypeError, match=r"Solution\(\).gameOfLife"):
        vivace.check(Solution)


def test_explain():
    lesson = vivace.explain(np.array(EXAMPLE))
    assert lesson.neighbours == [[1, 1, 2], [3, 5, 3], [1, 3, 2], [2, 3, 2]]
    assert lesson.two_bit == [[0, 1, 0], [2, 0, 3], [1, 3, 3], [0, 2, 0]]
    assert lesson.fates[1] == ["born", "stays dead", "survives"]
    assert "so it is born" in lesson.reason(-1, 1)
    assert str(lesson).startswith("board    neighbours")
    assert xml.etree.ElementTree.fromstring(lesson._repr_svg_()).tag.endswith("svg")
    assert vivace.explain([[1, 1, 1]], edges="wrap").neighbours == [[8, 8, 8]]
    assert vivace.explain(vivace.parse("glider"), cell=(0, 1)).fates == [["born"]]
    large = vivace.explain(np.zeros((50, 50), int))
    assert "cell=" in repr(large) and large._repr_svg_() is None
