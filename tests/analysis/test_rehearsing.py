import pytest

from analysis import rehearsing
from analysis.registry import parse_spec


@pytest.fixture
def performed(monkeypatch, tmp_path):
    monkeypatch.setattr(rehearsing, "compiled_folder", lambda: tmp_path)
    monkeypatch.setattr(rehearsing, "_perform", (done := []).append)
    return done


def test_each_is_done_once_for_a_version_of_the_code(performed, monkeypatch):
    rehearsing.rehearse()
    rehearsing.rehearse()
    assert performed == list(rehearsing.REHEARSALS.values())
    monkeypatch.setattr(rehearsing, "_version", lambda: "upgraded")
    rehearsing.rehearse()
    assert len(performed) == 2 * len(rehearsing.REHEARSALS)


def test_what_another_process_is_at_is_left_to_it(performed, tmp_path):
    with rehearsing.filelock.FileLock(tmp_path / "flight.lock"):
        rehearsing.rehearse()
    assert rehearsing.REHEARSALS["flight"] not in performed
    assert len(performed) == len(rehearsing.REHEARSALS) - 1


def test_every_spec_is_valid_and_a_rehearsal_runs_to_its_end():
    for rehearsal in rehearsing.REHEARSALS.values():
        assert parse_spec(rehearsal.spec).model == rehearsal.spec["model"]
    rehearsing._perform(rehearsing.REHEARSALS["two-states"])
