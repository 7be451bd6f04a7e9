"""A kind of data that is registered from outside the packages."""

import pytest

import tracks
from frontend.figures.sketch import draw_sketch
from frontend.forms.reading import ReadingForm
from tests.plugins import toy_input
from tracks.account import sketch
from tracks.settings import choices_of

LOG = """
    Exported from a logger
    logger,time,celsius,burrow
    b,2024-05-01 10:00,21.5,north
    a,2024-05-02 10:00,19.0,south
    a,2024-05-01 10:00,18.5,south
    a,2024-05-03 10:00,,south
"""


def test_it_is_recognised_read_and_accounted_for(read):
    dataset = read(LOG)
    assert list(dataset.part(toy_input.Temperatures).table["celsius"]) == [18.5, 19.0, 21.5]
    summary = tracks.summarise(dataset)
    assert (summary["kind"], summary["animals"]) == ("temperatures", ["a", "b"])
    assert (summary["kept"], summary["dropped"]) == (3, {"no celsius": 1})
    assert summary["last"] == "2024-05-02T10:00:00+00:00"
    assert summary["column_kinds"] == {"logger": "identifier", "burrow": "category"}


def test_options_know_its_name_and_its_roles(read):
    assert "temperatures" in choices_of(tracks.ReadOptions.settings()["kind"])
    dataset = read(LOG.replace("celsius", "t"), columns={"celsius": "t"}, only_animal="b")
    assert list(dataset.table["celsius"]) == [21.5]
    with pytest.raises(tracks.InputError, match="'rater' does not apply to temperatures"):
        read(LOG, rater="x")


def test_a_sheet_of_animals_is_told_from_its_data(read_many):
    dataset = read_many({"log.csv": LOG, "voles.csv": "animal,sex\na,f\nb,m\n"})
    assert list(dataset.covariates["sex"]) == ["f", "f", "m"]


def test_tracks_with_its_columns_are_still_tracks(read):
    assert read("logger,time,celsius,lon,lat\na,2024-05-01 10:00,5,8.1,47.1\n").kind == "gps"


def test_it_takes_no_maps(read, tmp_path):
    read(LOG)
    with pytest.raises(tracks.InputError, match="a table of temperatures has no use for"):
        tracks.read(tmp_path / "file.csv", dem=tmp_path / "hills.tif")


def test_it_is_stored_and_sketched(read, tmp_path):
    tracks.save_dataset(read(LOG), tmp_path / "stored")
    dataset = tracks.load_dataset(lambda name: (tmp_path / "stored" / name).open("rb"))
    assert dataset.has(toy_input.Temperatures)
    figure = draw_sketch(dataset.kind, sketch(dataset), [])
    assert [(it.name, list(it.y)) for it in figure.data] == [("a", [18.5, 19.0]), ("b", [21.5])]


def test_the_form_offers_its_roles():
    preview = {"kind": "temperatures", "roles": {"celsius": "t"}, "columns": ["t"]}
    form = ReadingForm(None, preview, {}, {})
    assert [it.label for it in form.groups()[0]["fields"]] == ["Animal", "Time", "Celsius"]
    assert ("temperatures", "Temperatures") in form.fields["kind"].choices


def test_a_kind_has_one_reader():
    with pytest.raises(ValueError, match="already has a reader"):
        tracks.register_reader(toy_input.READER)
