"""`Pattern.show` outside Jupyter. tests/viewer/notebook.test.js runs it in there."""

import io
from html.parser import HTMLParser

import pytest

import vivace


def elements(markup):
    """Each tag's attributes and text."""
    found = []

    class Parser(HTMLParser):
        def handle_starttag(self, tag, attributes):
            found.append((tag, {**dict(attributes), "text": ""}))

        def handle_data(self, data):
            if found:
                found[-1][1]["text"] += data

    Parser().feed(markup)
    return found


def test_it_frames_the_page_that_render_writes():
    comment = '"></iframe></title></vivace-player><script>&amp; é'
    pattern = vivace.parse(f"#C {comment}\nx = 3, y = 1, rule = B36/S23:T8,8\n3o!").advanced(3)
    [(tag, frame)] = elements(pattern.show(speed=6, theme="light")._repr_html_())
    page = io.BytesIO()
    pattern.render(page, format="html", fps=2, every=3, theme="light")
    assert (tag, frame["srcdoc"]) == ("iframe", page.getvalue().decode())

    inside = elements(frame["srcdoc"])
    assert [tag for tag, _ in inside].count("script") == 1
    carried = vivace.parse(dict(inside)["vivace-player"]["text"])
    assert (carried, carried.generation, list(carried.comments)) == (pattern, 3, [comment])


def test_its_options_are_checked():
    glider = vivace.parse("glider")
    [(_, frame)] = elements(glider.show(autoplay=False, explain=True)._repr_html_())
    assert set(dict(elements(frame["srcdoc"]))["vivace-player"]) == {
        "name",
        "speed",
        "explain",
        "text",
    }
    for options in [{"speed": 0}, {"speed": float("nan")}, {"theme": "pink"}, {"height": -1}]:
        with pytest.raises(vivace.Error):
            glider.show(**options)
