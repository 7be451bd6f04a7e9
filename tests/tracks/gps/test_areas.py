import shutil

import geopandas
import pytest
import shapely

from tracks import InputError
from tracks.gps.areas import read_area
from tracks.reading.sources import SourceFile

FARM = shapely.box(8.2, 47.2, 8.3, 47.3).difference(shapely.box(8.24, 47.24, 8.26, 47.26))


@pytest.mark.parametrize(
    ("name", "crs"),
    [("a.geojson", 4326), ("a.geojson", 2056), ("a.gpkg", 2056), ("a.shp", 32632)],
)
def test_an_area_is_the_same_in_every_format(tmp_path, name, crs):
    (tmp_path / "parts").mkdir()
    path = tmp_path / "parts" / name
    geopandas.GeoSeries([FARM], crs=4326).to_crs(crs).to_file(path)
    if name.endswith("shp"):
        path = tmp_path / shutil.make_archive(tmp_path / "a", "zip", path.parent)
    area = shapely.from_wkt(read_area(SourceFile(path.name, path)))
    assert area.symmetric_difference(FARM).area < 1e-5 * FARM.area


def test_kml_keeps_its_holes(tmp_path):
    outer, inner = (
        f"<LinearRing><coordinates>{' '.join(f'{x},{y},0' for x, y in ring.coords)}</coordinates></LinearRing>"
        for ring in shapely.get_rings(FARM)
    )
    (tmp_path / "a.kml").write_text(
        f'<kml xmlns="http://www.opengis.net/kml/2.2"><Placemark><Polygon><outerBoundaryIs>{outer}'
        f"</outerBoundaryIs><innerBoundaryIs>{inner}</innerBoundaryIs></Polygon></Placemark></kml>"
    )
    assert shapely.from_wkt(read_area(SourceFile("a.kml", tmp_path / "a.kml"))).equals(FARM)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b", "cannot be read as an area"),
        ('{"type": "Point", "coordinates": [8, 47]}', "no polygon"),
    ],
)
def test_what_is_no_polygon_is_refused(tmp_path, text, cause):
    (tmp_path / "a.geojson").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_area(SourceFile("a.geojson", tmp_path / "a.geojson"))
