"""What lies under a map's tracks. Only tiles, which a user must ask for, need a network."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from analysis.core.arrays import Floats
from frontend.figures.style import INK, label
from frontend.figures.tracks import geography
from frontend.figures.tracks.geography import Detail, Window

LAND, WATER, _UNMAPPED = "#f1eee4", "#cfe3f1", "#e4e8ec"
_COURSES = {
    "rivers": {"color": "#a9c9de", "width": 0.8},
    "countries": {"color": "#a8a29a", "width": 0.8, "dash": "dot"},
}
# In degrees. Nearer than these, the rivers and borders are off, and the Earth's relief is a blur.
_COURSES_FROM, _RELIEF_FROM = 0.5, 1
_LEAST_AROUND, _CELLS_ACROSS, _MOST_FOCI = 0.3, 500, 3
_MARK = "mark"


class View(NamedTuple):
    """In degrees. Near the date line, `middle` says on which side longitudes are drawn."""

    middle: float
    latitude: float
    reach: float

    def near(self, longitude: pd.Series) -> pd.Series:
        return (longitude - self.middle + 180) % 360 - 180 + self.middle

    def window(self, times: float, least: float = 0) -> Window:
        """So many `times` the reach to each side, and less upwards, as a figure is wide."""
        across = max(times * self.reach, least)
        up = 0.75 * across * np.cos(np.radians(min(abs(self.latitude), 85)))
        across = min(across, 180)
        south, north = max(self.latitude - up, -90), min(self.latitude + up, 90)
        return Window(self.middle - across, south, self.middle + across, north)


def _foci(view: View, places: pd.DataFrame) -> tuple[tuple[float, float], ...]:
    """Where the places crowd the most, such as at a colony."""
    some = places.iloc[:: len(places) // 5000 + 1]
    cells = pd.DataFrame({"x": view.near(some["longitude"]), "y": some["latitude"]}).round(2)
    return tuple(cells.value_counts().index[:_MOST_FOCI])


def _add_lines(figure: go.Figure, points: Floats, **style: object) -> None:
    x, y = points.astype(np.float32).T
    figure.add_scatter(x=x, y=y, mode="lines", hoverinfo="skip", showlegend=False, **style)


def add_land_and_water(figure: go.Figure, view: View, crowded: pd.DataFrame) -> None:
    """Shores are finest round the `crowded` places. The land is the figure's own ground."""
    window = view.window(2.5, _LEAST_AROUND)
    detail = Detail(view.reach / _CELLS_ACROSS, view.window(1))
    figure.update_layout(plot_bgcolor=LAND)
    if view.reach > _RELIEF_FROM:
        source, spanned = geography.relief_picture(window)
        figure.add_layout_image(**_placed(spanned), source=source, opacity=0.45)
    if view.reach > _COURSES_FROM:
        for name, line in _COURSES.items():
            _add_lines(figure, geography.courses(name, window, detail), line=line)
    _add_lines(
        figure,
        geography.water(window, detail._replace(foci=_foci(view, crowded))),
        name="water",
        line={"color": "#7499b3", "width": 0.8, "simplify": False},
        fill="toself",
        fillcolor=WATER,
    )
    # Else whoever zooms far out would take all the rest for land.
    beyond = geography.ring_of(Window(view.middle - 2000, -1000, view.middle + 2000, 1000))
    rings = np.r_[beyond, [[np.nan, np.nan]], geography.ring_of(window)[::-1]]
    edge = {"color": _UNMAPPED, "width": 3}
    _add_lines(figure, rings, line=edge, fill="toself", fillcolor=_UNMAPPED)


def _placed(window: Window) -> dict[str, object]:
    """For an image under the map."""
    size = {"sizex": window.east - window.west, "sizey": window.north - window.south}
    under = {"xref": "x", "yref": "y", "sizing": "stretch", "layer": "below"}
    return {"x": window.west, "y": window.north, **size, **under}


def add_shading(figure: go.Figure, view: View, relief: pd.DataFrame) -> None:
    """As if lit from the north-west."""
    grid = relief.pivot_table("elevation_m", "latitude", "longitude", dropna=False)
    north, east = np.gradient(grid.to_numpy())
    figure.add_heatmap(
        x=view.near(grid.columns.to_series()),
        y=grid.index,
        z=((east - north) / (np.nanstd(east - north) + 1e-9)).astype(np.float32),
        zmin=-3,
        zmax=3,
        zsmooth="best",
        colorscale=[[0, "#9c978a"], [0.5, LAND], [1, "white"]],
        showscale=False,
        hoverinfo="skip",
    )


def add_area(figure: go.Figure, view: View, area: str, sites: pd.DataFrame | None) -> None:
    """Sites that overlap keep their own outlines."""
    import shapely  # Slow to import, and few datasets have an area.

    from tracks.gps.areas.outlines import outline_of

    # An earlier result's summary has every vertex.
    outlines = [outline_of(it) for it in ([area] if sites is None else sites["outline"])]
    rings = shapely.get_rings(shapely.get_parts(shapely.from_wkt(outlines)))
    x, y = np.array([point[:2] for ring in rings for point in [*ring.coords, (np.nan, np.nan)]]).T
    figure.add_scatter(
        x=view.near(x),
        y=y,
        mode="lines",
        name="your area",
        line={"color": INK, "width": 1.5},
        meta=_MARK,
    )


def name_sites(figure: go.Figure, view: View, sites: pd.DataFrame) -> None:
    """Above each, if there are several."""
    import shapely

    if len(sites) > 1:
        west, _, east, north = shapely.bounds(shapely.from_wkt(sites["outline"])).T
        figure.add_scatter(
            x=view.near((west + east) / 2),
            y=north,
            mode="text",
            text=sites["site"].map(label),
            textposition="top center",
            hoverinfo="skip",
            showlegend=False,
            meta=_MARK,
        )


def add_homes(figure: go.Figure, view: View, homes: pd.DataFrame) -> None:
    figure.add_scatter(
        x=view.near(homes["longitude"]),
        y=homes["latitude"],
        mode="markers",
        name="home",
        marker={
            "symbol": "star",
            "size": 14,
            "color": "#ffe066",
            "line": {"color": INK, "width": 1},
        },
        text=homes["animal"].map(label),
        hovertemplate="%{text}: %{x:.5f}, %{y:.5f}",
        meta=_MARK,
    )


def with_marks_on_top(figure: go.Figure) -> go.Figure:
    """By their place among the traces: where any has a `zorder`, Plotly draws no image below."""
    figure.data = sorted(figure.data, key=lambda it: it.meta == _MARK)
    return figure


def lift_over_the_water(figure: go.Figure) -> go.Figure:
    """A heatmap that was added last would lie under all lines and fills. This costs the relief."""
    if any(it.name == "water" for it in figure.data):
        figure.update_traces(zorder=1, selector=lambda it: it.meta == _MARK)
        figure.data[-1].zorder, figure.layout.images = 1, ()
    return figure


def add_tiles(figure: go.Figure, view: View, url: str) -> None:
    """Some two dozen of the web's usual tiles, at the zoom that fills the view."""
    zoom = int(np.clip(np.log2(360 / view.reach), 3, 17))
    count = 2**zoom
    column = int((view.middle + 180) / 360 * count)
    row = int(
        (1 - np.arcsinh(np.tan(np.radians(np.clip(view.latitude, -84, 84)))) / np.pi) / 2 * count
    )
    images = []
    for x in range(column - 3, column + 4):
        for y in range(max(row - 2, 0), min(row + 3, count)):
            top, bottom = np.degrees(
                np.arctan(np.sinh(np.pi * (1 - 2 * np.array([y, y + 1]) / count)))
            )
            source = (
                url.replace("{z}", str(zoom)).replace("{x}", str(x % count)).replace("{y}", str(y))
            )
            tile = Window(x / count * 360 - 180, bottom, (x + 1) / count * 360 - 180, top)
            images.append(_placed(tile) | {"source": source})
    figure.update_layout(images=images)
