import json

import pandas as pd
import pytest

import tracks
from tracks import Bouts, Fixes, holds
from tracks.storing import dataset_files

FIXES = """
    animal,time,longitude,latitude,sex
    a,2024-05-01 10:00,8.001,47.001,f
    a,2024-05-01 10:01,8.002,47.001,f
    a,2024-05-01 10:02,8.003,47.002,f
"""
LABELS = """
    animal,behaviour,start,end
    a,rest,2024-05-01 10:00,2024-05-01 10:01
    a,walk,2024-05-01 10:01,2024-05-01 10:02
"""


@pytest.fixture
def labelled(read):
    return read(FIXES).with_part(read(LABELS).main)


def load(folder):
    """Opens only the files that a worker would be given."""
    given = dataset_files(path.name for path in folder.iterdir())
    paths = {name: folder / name for name in given}
    return tracks.load_dataset(lambda name: paths[name].open("rb"))


def rewrite(folder, change):
    facts = json.loads((folder / "dataset.json").read_text())
    (folder / "dataset.json").write_text(json.dumps(change(facts)))


def test_two_parts_are_stored_and_opened(labelled, tmp_path):
    tracks.save_dataset(labelled, tmp_path / "stored")
    opened = load(tmp_path / "stored")
    assert [type(part) for part in opened.parts] == [Fixes, Bouts]
    for before, after in zip(labelled.parts, opened.parts, strict=True):
        for frame in ("table", "covariates", "origin"):
            pd.testing.assert_frame_equal(getattr(before, frame), getattr(after, frame))
    assert opened.outline() == labelled.outline()


def test_an_outline_tells_which_parts_there_are(labelled, read):
    assert (labelled.kind, labelled.unit) == ("gps", "track")
    assert holds(labelled.outline(), Fixes)
    assert holds(labelled.outline(), Bouts)
    assert not holds(read(FIXES).outline(), Bouts)


def test_choosing_rows_of_the_main_part_keeps_the_others(labelled):
    chosen = labelled.where(labelled.table["longitude"] > 8.0015)
    assert (len(chosen.table), list(chosen.origin["row"])) == (2, [3, 4])
    assert chosen.part(Bouts) is labelled.part(Bouts)


def test_there_is_at_most_one_part_of_a_kind(labelled):
    with pytest.raises(ValueError, match="no two of one kind"):
        labelled.with_part(labelled.main)


def test_format_2_opens(read, tmp_path):
    dataset = read(LABELS)
    tracks.save_dataset(dataset, tmp_path / "stored")
    rewrite(
        tmp_path / "stored",
        lambda facts: (
            {key: it for key, it in facts.items() if key != "other_parts"} | {"format": 2}
        ),
    )
    opened = load(tmp_path / "stored")
    pd.testing.assert_frame_equal(opened.part(Bouts).table, dataset.table)
    assert opened.assumptions == dataset.assumptions


def test_data_whose_plug_in_is_gone_are_refused(read, tmp_path):
    tracks.save_dataset(read(FIXES), tmp_path / "stored")
    rewrite(tmp_path / "stored", lambda facts: facts | {"kind": "sonar"})
    with pytest.raises(tracks.InputError, match="'sonar' need the plug-in"):
        load(tmp_path / "stored")
