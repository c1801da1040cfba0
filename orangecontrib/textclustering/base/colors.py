"""The colours of clusters and tones, in widgets, pages and charts alike."""

from html import escape
from itertools import cycle, islice

#: Paul Tol's "muted" scheme, whose colours people with any common colour blindness tell apart.
#: The darkest come last. No view relies on colour alone, so a long list repeats them.
_MUTED = "#88ccee #cc6677 #ddcc77 #44aa99 #aa4499 #999933 #117733 #882255 #332288".split()
#: They differ in lightness too, so that a grey print tells them apart.
TONE_COLORS = {"complaint": "#dd8f55", "neutral": "#d0d0d0", "praise": "#3d6a9e"}


def palette(count: int) -> list[str]:
    """Give the colours of some clusters by their positions, as "#rrggbb"."""
    return list(islice(cycle(_MUTED), count))


def rarest_color(taken: list[str]) -> str:
    """Give the colour for one more cluster."""
    return min(_MUTED, key=taken.count)


def tint(text: str, color: str, strength: float) -> str:
    """Give markup for text on a see-through colour, which reads on a light and a dark ground."""
    red, green, blue = bytes.fromhex(color[1:])
    style = f"background-color:rgba({red},{green},{blue},{strength:.2f})"
    return f'<span style="{style}">{escape(text)}</span>'
