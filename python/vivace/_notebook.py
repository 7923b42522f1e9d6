"""The player in a notebook: the page that `render` writes, in a frame."""

import html
import sys
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Player:
    """What a notebook shows for `Pattern.show`."""

    page: str = field(repr=False)
    height: int
    picture: bytes = field(repr=False)
    """For a notebook that is not trusted, and so runs no script."""

    def _repr_html_(self) -> str:
        style = f"width: 100%; max-width: 800px; height: {self.height}px; border: 0"
        page = html.escape(self.page, quote=False).replace('"', "&quot;")
        return f'<iframe title="Vivace player" style="{style}" srcdoc="{page}"></iframe>'

    def _repr_png_(self) -> bytes:
        return self.picture

    def __repr__(self) -> str:
        return '<vivace player: it needs a notebook; elsewhere, use render("pattern.html")>'


def shown(player: Player) -> Player | None:
    """Jupyter shows it at once, even from a loop. Other notebooks show what a cell returns."""
    ipython = sys.modules.get("IPython")
    if ipython is None or not hasattr(ipython.get_ipython(), "kernel"):
        return player
    ipython.display.display(player)
    return None
