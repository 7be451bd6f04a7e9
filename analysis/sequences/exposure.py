"""Time by state within a band of heights above ground and inside an area."""

import numpy as np
import pandas as pd
import shapely

from analysis.core.arrays import Floats, Integers
from analysis.core.intervals import mean_and_interval
from analysis.hmm.decoder import Decoded
from analysis.models.flight.preset import PERCHING
from analysis.regression.matrices import Matrix
from analysis.regression.study.design import StudyDesign
from analysis.sequences.averages import Average, equal_weights, largest_shares
from analysis.sequences.replicates import Replicates
from analysis.sequences.timelines import of_fixes
from tracks import Dataset
from tracks.gps.geodesy import unwrapped


def time_in_zones(
    dataset: Dataset, decoded: Decoded, band_m: tuple[float, float] | None
) -> pd.DataFrame:
    """The `seconds` of these tracks, and the `share` of the time of animals like these.

    A bird goes straight within a step, so a part of one can count. Each draw has its own states
    and true altitudes, so intervals carry the doubt about both.
    """
    area = dataset.area
    steps, altimetry = decoded.setup.steps, decoded.setup.altimetry
    whole = pd.DataFrame({"step": steps.index, "enters": 0.0, "leaves": 1.0})
    zones: dict[str, tuple[pd.DataFrame, tuple[float, float] | None]]
    zones = {"band": (whole, band_m)} if band_m else {}
    if area:
        inside = stretches_inside(steps, shapely.from_wkt(area))
        zones["area"] = (inside, None)
        if band_m:
            zones["band_and_area"] = (inside, band_m)

    animal, animals = pd.factorize(steps["animal"], sort=True)
    step_s = (steps["end"] - steps["start"]).dt.total_seconds().iloc[0]
    anchored = steps.groupby("segment")["altitude_start_m"].transform("count").to_numpy() > 0
    ground_m = np.where(anchored[:, None], steps[["ground_m", "end_ground_m"]], np.nan)
    states = len(decoded.states)
    keys = pd.MultiIndex.from_product(
        [["all", *animals], [*decoded.states, "any_flight" if altimetry else "any"]],
        names=["level", "state"],
    )
    # From the states to the states and their sum, which leaves out a perched bird.
    summing = np.c_[np.eye(states), np.ones(states)]
    if altimetry:
        summing[PERCHING, -1] = 0
    design, parts = of_fixes(dataset, steps["fix"]).design(), []
    for zone, (stretches, band) in zones.items():
        step, enters, leaves = (stretches[name].to_numpy() for name in ("step", "enters", "leaves"))
        seconds = np.empty((len(decoded.draws), len(animals), states))
        by_step = np.zeros((len(steps), states))
        for position, draw in enumerate(decoded.draws):
            shares = leaves - enters
            if band:
                heights = decoded.altitudes_m[step]
                if altimetry and draw.altitudes_m is not None:
                    heights = draw.altitudes_m[altimetry.ends[step]]
                shares = share_in_band(heights - ground_m[step], band, enters, leaves)
            cells = animal[step] * states + draw.path[step]
            seconds[position].flat = step_s * np.bincount(cells, shares, seconds[0].size)
            np.add.at(by_step, (step, draw.path[step]), shares / len(decoded.draws))
        seconds = seconds @ summing
        own = seconds / (step_s * np.bincount(animal))[:, None]
        draws = np.concatenate([own.mean(axis=1, keepdims=True), own], axis=1)
        seconds = np.concatenate([seconds.sum(axis=1, keepdims=True), seconds], axis=1)
        columns = {name: it.round(1) for name, it in mean_and_interval(seconds, "seconds").items()}
        table = keys.to_frame(index=False).assign(zone=zone, **columns)
        parts.append(
            table.join(shares_of_time(design, animal, by_step @ summing, draws.var(axis=0)))
        )
    table = pd.concat(parts, ignore_index=True)
    table["group"] = np.where(table.groupby("zone").cumcount() <= states, "all", "animal")
    names = ["zone", "group", "level", "state"]
    return table[[*names, *table.columns.drop(names)]]


def shares_of_time(
    design: StudyDesign, animals: Integers, inside: Floats, doubts: Floats
) -> pd.DataFrame:
    """For the population and then each animal, a row for each column of `inside`.

    That has the part of each step that is spent in the zone, by state. `doubts` has the shares'
    variances over the draws, with shape (1 + animals, columns).
    """
    amounts, lengths = Matrix(inside), np.ones(len(inside))
    replicates, parts = Replicates(design, lengths), []
    most = largest_shares(design.partitions.codes((design.observation,)), amounts, lengths)
    # That no animal was ever inside in some state does not show that none would be.
    most = np.where(most > 0, most, most.max() or 1)
    each = [np.flatnonzero(animals == at) for at in range(animals.max() + 1)]
    for rows, doubt in zip([np.arange(len(inside)), *each], doubts, strict=True):
        weights, replication = equal_weights(animals[rows], lengths[rows]), replicates.of(rows)
        average = Average(amounts[rows], lengths[rows], weights)
        interval = average.interval(replication, doubt, most)
        columns = {f"share_{end}": it for end, it in interval.items()}
        parts.append(
            pd.DataFrame({"share": average.shares, **columns, "replicates": replication.in_words})
        )
    return pd.concat(parts, ignore_index=True)


def share_in_band(
    heights_m: Floats, band_m: tuple[float, float], enters: Floats, leaves: Floats
) -> Floats:
    """Of each step, the part between `enters` and `leaves` whose height lies in the band."""
    rise = heights_m[:, 1] - heights_m[:, 0]
    rise[rise == 0] = 1e-9
    low, high = ((edge - heights_m[:, 0]) / rise for edge in band_m)
    overlap = np.minimum(np.maximum(low, high), leaves) - np.maximum(np.minimum(low, high), enters)
    return np.asarray(np.fmax(overlap, 0))


def stretches_inside(steps: pd.DataFrame, area: shapely.Geometry) -> pd.DataFrame:
    """Each `step` that is inside for a while, and how far along it `enters` and `leaves`."""
    ends = (
        steps[["longitude", "latitude", "end_longitude", "end_latitude"]]
        .to_numpy(copy=True)
        .reshape(-1, 2, 2)
    )
    # Near the date line, all longitudes are taken to the side on which the area lies.
    area = shapely.transform(area, lambda xy: np.c_[unwrapped(pd.Series(xy[:, 0])), xy[:, 1]])
    middle = area.centroid.x
    ends[:, 0, 0] -= 360 * np.round((ends[:, 0, 0] - middle) / 360)
    ends[:, 1, 0] -= 360 * np.round((ends[:, 1, 0] - ends[:, 0, 0]) / 360)
    ends[(ends[:, 0] == ends[:, 1]).all(axis=1), 1] += 1e-10
    lines, area = shapely.linestrings(ends), shapely.union_all(shapely.get_parts(area))

    # Between two meetings with the boundary, a step is all inside or all outside.
    whole = np.arange(len(steps))
    crossing, at = _crossings(ends, lines, area)
    step, along = (
        np.r_[whole, crossing, whole],
        np.r_[np.zeros(len(whole)), at, np.ones(len(whole))],
    )
    order = np.lexsort((along, step))
    step, along = step[order], along[order]
    pieces = np.flatnonzero((step[:-1] == step[1:]) & (along[:-1] < along[1:]))
    step, enters, leaves = step[pieces], along[pieces], along[pieces + 1]
    middles = ends[step, 0] + (ends[step, 1] - ends[step, 0]) * (enters + leaves)[:, None] / 2
    shapely.prepare(area)
    inside = shapely.intersects_xy(area, middles)
    return pd.DataFrame({"step": step[inside], "enters": enters[inside], "leaves": leaves[inside]})


def _crossings(ends: Floats, lines: np.ndarray, area: shapely.Geometry) -> tuple[Integers, Floats]:
    """Each step that meets an edge, and how far along it does. An index finds the edges."""
    points, ring = shapely.get_coordinates(
        shapely.get_rings(shapely.get_parts(area)), return_index=True
    )
    edges = np.stack([points[:-1], points[1:]], axis=1)[ring[:-1] == ring[1:]]
    step, edge = shapely.STRtree(shapely.linestrings(edges)).query(lines, "intersects")
    heading, side = ends[step, 1] - ends[step, 0], edges[edge, 1] - edges[edge, 0]
    towards, across = _cross(edges[edge, 0] - ends[step, 0], side), _cross(heading, side)
    # A step that runs along an edge is cut by the edges on either side of it.
    meets = across != 0
    return step[meets], np.clip(towards[meets] / across[meets], 0, 1)


def _cross(first: Floats, second: Floats) -> Floats:
    return np.asarray(first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0])
