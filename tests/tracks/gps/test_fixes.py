import pytest

from tracks import InputError


def test_every_dropped_fix_is_counted_under_its_reason(read):
    dataset = read("""
        animal,timestamp,lon,lat,hdop,visible
        a,2024-05-01 10:03:00,8.003,47,1,true
        a,2024-05-01 10:00:00,8.000,47,1,true
        a,2024-05-01 10:00:00,8.000,47,1,true
        a,2024-05-01 10:01:00,18.00,47,1,true
        a,2024-05-01 10:02:00,8.002,47,1,true
        a,2024-05-01 10:04:00,0,0,1,true
        a,2024-05-01 10:05:00,,,1,true
        a,2024-05-01 10:06:00,8.006,47,11,true
        a,2024-05-01 10:07:00,8.007,47,1,false
        ,2024-05-01 10:08:00,8.008,47,1,true
    """)
    assert dataset.table["longitude"].tolist() == [8, 8.002, 8.003]
    assert dataset.dropped == {
        "no animal": 1,
        "no position": 2,
        "flagged as outlier": 1,
        "HDOP over 10": 1,
        "duplicate time": 1,
        "impossible jump": 1,
    }


def test_the_height_above_the_ellipsoid_is_preferred_to_the_raw_one(read):
    dataset = read("""
        timestamp,location_long,location_lat,height_raw,height_above_ellipsoid
        2008-05-02 06:03:59.000,15.4,-19.6,19.9,1281.9
    """)
    assert dataset.table["altitude_m"].tolist() == [1281.9]


def test_projected_coordinates_need_their_system(read):
    text = "time,easting,northing\n2024-05-01 10:00,500000,0.1\n"
    with pytest.raises(InputError, match="--crs"):
        read(text)
    assert read(text, crs="EPSG:32632").table["longitude"][0] == pytest.approx(9)


def test_a_file_with_no_time_column_is_refused_with_the_columns_to_choose_from(read):
    with pytest.raises(InputError, match=r"time.*'when'.*--column time=NAME"):
        read("when,lon,lat\n2024-05-01 10:00,8,47\n")


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "empty"), (b"\n \n", "empty"), (b"time,lon,lat\n", "no data rows")]
)
def test_a_file_with_no_data_is_refused(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)
