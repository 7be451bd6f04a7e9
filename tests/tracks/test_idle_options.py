import pytest

from tests.tracks.shapes import said

DATED = "animal,behaviour,start,end\nx,a,2024-05-01 10:00:00,2024-05-01 10:01:00\n"
DAY_FIRST = DATED.replace("2024-05-01", "01/05/2024")
ELAPSED = "animal,behaviour,start,end,modifier\nx,a,0,5,m\nx,b,5,9,\n"
FRAMES = "frame,behaviour\n0,a\n1,a\n2,b\n"
SCANS = "animal,scan,time,behaviour\nx,1,0,a\nx,2,60,a\nx,3,120,b\n"
FIXES = "animal,time,lon,lat\nx,2024-05-01 10:00:00,8,47\nx,2024-05-01 10:01:00,8,47.001\n"
HEIGHTS = FIXES.replace("animal,", "altitude,animal,").replace("x,", "500,x,")


@pytest.mark.parametrize(
    ("name", "value", "idle_in", "used_in"),
    [
        ("frame_rate", 25, DATED, FRAMES),
        ("time_unit", "min", DATED, ELAPSED),
        ("time_unit", "min", ELAPSED.replace("start,end", "start_s,end_s"), ELAPSED),
        ("split_modifiers", True, DATED, ELAPSED),
        ("height_datum", "ground", FIXES, HEIGHTS),
        ("date_order", "dmy", ELAPSED, DAY_FIRST),
        ("date_order", "dmy", DATED, DAY_FIRST),
        ("timezone", "Europe/Zurich", ELAPSED, DATED),
        ("crs", "EPSG:4326", FIXES, FIXES.replace("lon,lat", "x,y")),
        ("min_bout", ["2s"], SCANS, ELAPSED),
        ("first_stays_whole", True, ELAPSED, "time,behaviour\n0,a\n7,b\n9,a\n"),
    ],
)
def test_an_option_is_named_only_where_it_had_no_effect(read, name, value, idle_in, used_in):
    assert f"'{name}' had no effect" in said(read(idle_in, **{name: value}))
    assert "no effect" not in said(read(used_in, **{name: value}))
    assert "no effect" not in said(read(idle_in))


def test_degrees_are_not_taken_for_a_projections_metres(read):
    dataset = read(FIXES, crs="EPSG:32632")
    assert dataset.table["longitude"].tolist() == [8, 8]
    assert "'crs' had no effect" in said(dataset)
