"""What all figures share: colours, labels and layout."""

import contextlib
import html
import itertools
import textwrap
from collections.abc import Iterator, Sequence
from contextvars import ContextVar

import plotly.colors
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from analysis.models.flight import states as modes
from frontend.figures.words import in_words

INK, FAINT = "#1f2933", "#b8c1cc"
# The first seven stay apart for colour-blind readers too. Most are Okabe and Ito's, or Tol's.
_PALETTE = (
    *("#0072B2", "#E69F00", "#009E73", "#A50F2D", "#4D4D4D", "#CC79A7", "#56B4E9"),
    *("#999933", "#332288", "#AA4499", "#117733", "#DDCC77", "#8C564B", "#44AA99"),
)
# From the slowest state of movement, which has the colour of perching, to the fastest.
SPEED_COLOURS = ("#4D4D4D", "#0072B2", "#E69F00", "#A50F2D", "#009E73", "#CC79A7")
MODE_COLOURS = {
    modes.DIRECTED: "#A50F2D",
    modes.GLIDING: "#0072B2",
    modes.CONVOLUTED: "#E69F00",
    modes.PERCHING: "#4D4D4D",
    modes.OROGRAPHIC: "#009E73",
    modes.FLAPPING: "#CC79A7",
    modes.LEVEL: "#56B4E9",
    modes.SLOW: "#6B7A1F",
}
# A state with less of the time than this is drawn so that it cannot vanish.
RARE_SHARE = 0.02
# For a grid, from nothing to all.
SHADES = ((0, "#f4f6f8"), (1, "#0b3d64"))
# In pixels.
_LETTER, _LINE_HEIGHT, _TOP, _NARROWEST_PANEL, _NAMES = 6.6, 16, 34, 190, 60
_LARGE_LETTER, _FEWEST_LETTERS = 7.6, 10
NARROWEST, PHONE, USUAL_WIDTH = 240, 450, 1000
_WIDTH = ContextVar("width", default=USUAL_WIDTH)
_AXIS = {
    "gridcolor": "#e9edf1",
    "linecolor": FAINT,
    "zeroline": False,
    "automargin": True,
    "minorloglabels": "complete",
    "exponentformat": "none",
    "title": {"font": {"size": 13}, "standoff": 8},
}
_SPACE_AXIS = {
    "gridcolor": "#d3dae1",
    "zeroline": False,
    "nticks": 5,
    "tickangle": 0,
    "tickfont": {"size": 11},
    "title": {"font": {"size": 12}},
}
_TEMPLATE = {
    "layout": {
        "font": {"family": "system-ui, sans-serif", "size": 13, "color": INK},
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "margin": {"l": 10, "r": 10, "t": _TOP, "b": 10},
        "legend": {
            "orientation": "h",
            "yref": "container",
            "y": 0,
            "itemsizing": "constant",
            "font": {"size": 12},
            "tracegroupgap": 0,
        },
        "title": {"font": {"size": 12}, "x": 0.01},
        "modebar": {"bgcolor": "rgba(255,255,255,0.7)"},
        "hoverlabel": {"namelength": -1},
        "xaxis": _AXIS | {"ticklabelstandoff": 4},
        "yaxis": _AXIS | {"ticklabelstandoff": 7},
        "scene": {f"{axis}axis": _SPACE_AXIS for axis in "xyz"},
    }
}


def colours_of(states: Sequence[str]) -> dict[str, str]:
    return dict(zip(states, itertools.cycle(_PALETTE), strict=False))


def paler(colour: str, share: float) -> str:
    """Mixed with this share of white."""
    mixed = (round(it + (255 - it) * share) for it in plotly.colors.hex_to_rgb(colour))
    return "#" + "".join(f"{it:02X}" for it in mixed)


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = plotly.colors.hex_to_rgb(colour)
    return f"rgba({red},{green},{blue},{opacity})"


def label(text: object) -> str:
    """Plotly reads labels as markup and templates, so whatever a user wrote goes through here."""
    return html.escape(in_words(str(text)), quote=False).replace("%{", "%&#123;")


def wrapped_label(text: object, pixels: float) -> str:
    """On as many lines as it takes."""
    letters = max(int(pixels / _LARGE_LETTER), _FEWEST_LETTERS)
    lines = textwrap.wrap(in_words(str(text)), letters, break_long_words=False)
    return "<br>".join(map(label, lines))


@contextlib.contextmanager
def drawn_at(width: int) -> Iterator[None]:
    """Figures that are made within this lay out their panels and notes for so many pixels."""
    before = _WIDTH.set(width)
    try:
        yield
    finally:
        _WIDTH.reset(before)


def figure_width() -> int:
    return _WIDTH.get()


def _wrapped(text: str, share: float = 1) -> list[str]:
    return textwrap.wrap(text, int(share * figure_width() / _LETTER), break_long_words=False)


def new_figure(height: int, **layout: object) -> go.Figure:
    return go.Figure(layout={"template": _TEMPLATE, "height": height, **layout})


def with_note(figure: go.Figure, note: str = "") -> go.Figure:
    """Above whatever the figure already says of itself. Both are wrapped, and given room."""
    if not (lines := [*_wrapped(note), *_wrapped(figure.layout.title.text or "")]):
        return figure
    top = (figure.layout.margin.t or _TOP) + 4 + _LINE_HEIGHT * len(lines)
    title = {"text": "<br>".join(lines), "y": 1, "yanchor": "top", "pad": {"t": _LINE_HEIGHT}}
    height = figure.layout.height + _LINE_HEIGHT * len(lines)
    return figure.update_layout(title=title, margin_t=top, height=height)


def with_short_titles(figure: go.Figure) -> go.Figure:
    """On a phone, the names beside a plot may leave little of the width for its axis's title."""
    if figure_width() <= PHONE:
        for axis in figure.select_xaxes(lambda it: it.title.text):
            axis.title.text = "<br>".join(_wrapped(axis.title.text, 0.38))
    return figure


def draw_message(text: str) -> go.Figure:
    hidden, text = {"visible": False}, "<br>".join(_wrapped(text))
    return new_figure(90, xaxis=hidden, yaxis=hidden).add_annotation(text=text, showarrow=False)


def new_panels(
    titles: Sequence[str], row_height: int = 0, most_columns: int = 3, names: float = _NAMES
) -> tuple[go.Figure, list[dict[str, int]]]:
    """A small plot for each title, and the `row` and `col` of each. Narrow ones are less high.

    The `names` on their left take so many pixels.
    """
    narrowest = _NARROWEST_PANEL * (1 if most_columns > 2 else 1.3)
    columns = max(1, min(len(titles), most_columns, int((figure_width() - names) / narrowest)))
    rows = -(-len(titles) // columns)
    headings = [wrapped_label(it, (figure_width() - names) / columns - 15) for it in titles]
    taller = _LINE_HEIGHT * max(it.count("<br>") for it in headings)
    height = ((row_height or min(270, figure_width() // columns)) + taller) * rows + 70
    figure = make_subplots(
        rows,
        columns,
        subplot_titles=headings,
        horizontal_spacing=(55 if most_columns > 2 else 130) / figure_width(),
        vertical_spacing=(90 + taller) / height,
        figure=new_figure(height, margin={"t": _TOP + taller}),
    )
    figure.update_annotations(font_size=14)
    return figure, [{"row": n // columns + 1, "col": n % columns + 1} for n in range(len(titles))]
