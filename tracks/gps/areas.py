"""A polygon, such as a wind farm's, from a file."""

import io
import json
import tempfile
import zipfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import geopandas
import shapely

from tracks.errors import InputError
from tracks.reading.sources import SourceFile, check_total


def read_area(file: SourceFile) -> str:
    """The union of the file's polygons, in longitude and latitude, as well-known text."""
    try:
        shapes = _shapes(file.path.read_bytes())
        if shapes.crs is None:
            raise InputError(f"{file.name} has no coordinate system. Export it with one.")
        parts = shapes.to_crs(4326).force_2d().make_valid().explode().explode()
    except InputError:
        raise
    except Exception as error:  # Each of these formats has its own ways to be damaged.
        raise InputError(
            f"{file.name} cannot be read as an area. Give GeoJSON, KML, a GeoPackage or a zipped "
            "shapefile."
        ) from error
    area = parts[parts.geom_type == "Polygon"].union_all()
    if area.is_empty:
        raise InputError(f"{file.name} holds no polygon. For points or lines, buffer them first.")
    if not shapely.box(-360, -90, 360, 90).covers(area):
        raise InputError(f"{file.name} is not in degrees, and names no other coordinate system.")
    return str(area.wkt)


def _shapes(data: bytes) -> geopandas.GeoSeries:
    """GDAL sees only formats that cannot point at other files or addresses."""
    if data.startswith(b"SQLite format 3"):
        return _through_gdal({"area.gpkg": data})
    if data.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        check_total(sum(member.file_size for member in archive.infolist()))
        names = [name for name in archive.namelist() if "__MACOSX" not in name]
        [main] = [name for name in names if name.lower().endswith((".shp", ".kml"))]
        if main.lower().endswith(".kml"):
            return _kml(archive.read(main))
        if not archive.read(main).startswith(b"\0\0\x27\x0a"):
            raise ValueError("not a shapefile")
        own = [
            name
            for name in names
            if name[:-3] == main[:-3] and name[-3:].lower() in ("shp", "shx", "prj")
        ]
        return _through_gdal({f"area.{name[-3:].lower()}": archive.read(name) for name in own})
    return _kml(data) if b"<kml" in data[:2000] else _geojson(json.loads(data))


def _through_gdal(files: dict[str, bytes]) -> geopandas.GeoSeries:
    with tempfile.TemporaryDirectory() as folder:
        for name, data in files.items():
            (Path(folder) / name).write_bytes(data)
        path = Path(folder) / ("area.shp" if "area.shp" in files else "area.gpkg")
        layers = geopandas.list_layers(path)
        polygons = layers["name"][layers["geometry_type"].str.contains("Polygon", na=False)]
        if len(polygons) > 1:
            raise InputError("The GeoPackage has several layers of polygons. Export the one meant.")
        return geopandas.read_file(path, layer=next(iter(polygons), 0)).geometry


def _geojson(document: Any) -> geopandas.GeoSeries:
    system = document.get("crs", {}).get("properties", {}).get("name", "EPSG:4326")
    code = system.rpartition(":")[2]
    shape = shapely.from_geojson(json.dumps(document))
    return geopandas.GeoSeries([shape], crs=4326 if code == "CRS84" else int(code))


def _kml(data: bytes) -> geopandas.GeoSeries:
    polygons = []
    for polygon in ElementTree.fromstring(data).iterfind(".//{*}Polygon"):
        outer, *holes = (
            [[float(part) for part in point.split(",")[:2]] for point in (ring.text or "").split()]
            for ring in polygon.iterfind(".//{*}coordinates")
        )
        polygons.append(shapely.Polygon(outer, holes))
    return geopandas.GeoSeries(polygons, crs=4326)
