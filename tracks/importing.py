"""The chain from files to a dataset."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tracks.columns.settling import with_column_kinds
from tracks.dataset import Dataset
from tracks.errors import CellError, InputError
from tracks.ethograms.bouts import read_bouts
from tracks.gps.fixes import read_fixes
from tracks.gps.geodesy import PLANAR
from tracks.options import NOT_REMEMBERED, ReadOptions
from tracks.reading.headers import Sheet
from tracks.reading.idle_options import idle_options
from tracks.reading.names import Kind, plain
from tracks.reading.roles import assign_roles, guess_kind
from tracks.reading.rows import Rows
from tracks.reading.selection import drop_totals
from tracks.reading.sources import SourceFile, check_total
from tracks.reading.table import check_shared_roles, read_table

_PREVIEW_ROWS = 6
Preview = Callable[[dict[str, Any]], None]


def read(
    *paths: str | Path,
    options: ReadOptions | None = None,
    animals: str | Path | None = None,
    dem: str | Path | None = None,
    area: str | Path | None = None,
) -> Dataset:
    """Read GPS tracks or an ethogram, with a sheet of `animals`, a GeoTIFF and a polygon if given.

    Raises `InputError` with the cause and the remedy.
    """
    return read_files(
        source_files(paths, animals=animals, dem=dem, area=area), options or ReadOptions()
    )


def source_files(paths: Sequence[str | Path], **extras: str | Path | None) -> list[SourceFile]:
    """Files of one name are told apart by their folders."""
    names = [Path(path).name for path in paths]
    if len(set(names)) < len(names):
        names = [f"{Path(path).absolute().parent.name}/{Path(path).name}" for path in paths]
    files = [SourceFile(name, Path(path)) for name, path in zip(names, paths, strict=True)]
    files += [
        SourceFile(Path(path).name, Path(path), 0, purpose)
        for purpose, path in extras.items()
        if path
    ]
    return files


def read_files(
    files: Sequence[SourceFile],
    options: ReadOptions,
    remembered: Mapping[str, Mapping[str, Any]] | None = None,
    show: Preview = lambda preview: None,
) -> Dataset:
    """`show` gets the columns as soon as they are known, so that they can be corrected.

    `remembered` has options that served before, by the `header_key` of the files that they served.
    """
    rows, kind, animals = _open(
        [file for file in files if file.purpose in ("data", "animals")],
        options,
        remembered or {},
        show,
    )
    drop_totals(rows)
    try:
        dataset = (read_fixes if kind == "gps" else read_bouts)(rows, animals)
    except CellError as error:
        raise error.placed(*rows.origin.loc[error.row, ["file", "row"]]) from error
    idle = idle_options(rows, dataset.layout, dataset.on_clock)
    dataset = replace(dataset, assumptions=[*dataset.assumptions, *idle])
    dataset = _with_maps(with_column_kinds(dataset), files, rows.options.download_terrain)
    checksums: dict[str, str] = {}
    for file in files:
        name = f"{file.name} (added {file.batch})" if file.name in checksums else file.name
        checksums[name] = file.checksum()
    return replace(dataset, checksums=checksums)


def _with_maps(dataset: Dataset, files: Sequence[SourceFile], download: bool) -> Dataset:
    """The libraries for these are slow to import, and most files need neither."""
    maps = [file for file in files if file.purpose in ("dem", "area")]
    if maps and dataset.kind != "gps":
        raise InputError(
            f"{maps[0].name} is a map, which an ethogram has no use for. Leave it out."
        )
    if (maps or download) and dataset.layout == PLANAR:
        raise InputError(
            "Maps need tracks with a place on the Earth. Give their coordinate system (--crs)."
        )
    if maps:
        check_total(sum(file.size() for file in files))
    if (dems := [file for file in maps if file.purpose == "dem"]) or download:
        from tracks.gps.terrain.ground import add_ground

        dataset = add_ground(dataset, dems, download)
    if areas := [file for file in maps if file.purpose == "area"]:
        from tracks.gps.areas import read_area

        dataset = replace(dataset, area=read_area(areas[-1]))
    return dataset


def header_key(columns: Sequence[str]) -> str:
    return " ".join(sorted(map(plain, columns)))


def _open(
    files: Sequence[SourceFile],
    options: ReadOptions,
    remembered: Mapping[str, Mapping[str, Any]],
    show: Preview,
) -> tuple[Rows, Kind, Sheet | None]:
    table = read_table(files, options)
    cells = table.cells
    if earlier := remembered.get(header_key(cells.columns)):
        options = ReadOptions(**{k: v for k, v in earlier.items() if k not in NOT_REMEMBERED})
        table.notes.append(
            "The choices made for an earlier file with these columns are used again."
        )
    kind = options.kind or guess_kind(cells, options.columns)
    preview = {
        "kind": kind,
        "roles": {},
        "columns": list(cells.columns),
        "rows": cells.head(_PREVIEW_ROWS).map(lambda cell: cell[:200]).to_numpy().tolist(),
    }
    try:
        preview["roles"] = roles = assign_roles(cells, kind, options.columns)
    finally:
        show(
            {"preview": preview, "options": options.model_dump(mode="json", exclude_defaults=True)}
        )
    options.check_kind(kind)
    check_shared_roles(table, roles)
    return Rows(table, roles, options), kind, table.animals
