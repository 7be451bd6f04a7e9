"""A few lines in the manner of each vendor. None needs a column to be named."""

import pytest

from tests.tracks.shapes import said, times

MOVEBANK = """
    event-id,visible,timestamp,location-long,location-lat,gps:dop,height-above-msl,sensor-type,tag-local-identifier,individual-local-identifier,study-local-timestamp
    1,true,2024-05-13 10:00:05.000,-8.5,47.25,25,510,gps,9,A,2024-05-13 12:00:05.000
    2,true,2024-05-13 10:01:05.000,,,,,gps,9,A,2024-05-13 12:01:05.000
    3,true,2024-05-13 10:02:05.000,-8.5,47.25,1,510,gps,9,,2024-05-13 12:02:05.000
    4,true,2024-05-13 10:03:05.000,-8.5,47.25,,,argos-doppler-shift,9,A,2024-05-13 12:03:05.000
"""
MOVEBANK_DROPS = {"no animal": 1, "no position": 1, "another sensor than GPS": 1}
TELONICS_TITLES = "Telonics Data Report\n\n" + "".join(f"Setting {n},on\n" for n in range(70))


def respelled(text, mark):
    header, rest = text.strip().split("\n", 1)
    return header.replace("-", mark).replace(":", mark) + "\n" + rest


FILES = {
    "Movebank": (MOVEBANK, MOVEBANK_DROPS),
    "Movebank with dots": (respelled(MOVEBANK, "."), MOVEBANK_DROPS),
    "Movebank with underscores": (respelled(MOVEBANK, "_"), MOVEBANK_DROPS),
    "e-obs": (
        """
        timestamp,location-long,location-lat,eobs:status,eobs:type-of-fix,height-above-ellipsoid
        2024-05-13 10:00:05.000,-8.5,47.25,A,3,510
        2024-05-13 10:01:05.000,-8.5,47.25,A,2,510
        2024-05-13 10:02:05.000,-8.5,47.25,B,3,510
        """,
        {"failed fix": 1, "2D fix": 1},
    ),
    "Ornitela": (
        """
        device_id,UTC_datetime,UTC_date,UTC_time,datatype,hdop,Latitude,Longitude,MSL_altitude_m,
        17,2024-05-13 10:00:05,2024-05-13,10:00:05,GPS,1.1,47.25,-8.5,510,
        17,2024-05-13 10:01:05,2024-05-13,10:01:05,GPS,0,0,0,0,
        17,2024-05-13 10:01:06,2024-05-13,10:01:06,SENSORS,,,,,
        17,2024-05-13 10:02:05,2024-05-13,10:02:05,GPS,10.5,47.25,-8.5,510,
        """,
        {"no position": 2, "HDOP over 10": 1},
    ),
    "UvA-BiTS": (
        r"""
        "device_info_serial","date_time","latitude","longitude","altitude_agl","altitude","userflag"
        "847","2024-05-13 10:00:05","47.25","-8.5","8","510","0"
        "847","2024-05-13 10:01:05","\N","\N","\N","\N","0"
        "847","2024-05-13 10:02:05","47.25","-8.5","8","510","1"
        """,
        {"no position": 1, "flagged as outlier": 1},
    ),
    "Lotek": (
        """
        Device Name,Device ID,Date & Time [GMT],Date & Time [Local],Latitude,Longitude,Altitude,Fix Status,DOP
        W,43,45425.41672,45425.12506,47.25,-8.5,510,3D-V Fix,12
        W,43,45425.5,45425.20833,47.25,-8.5,510,2-D least-squares,2
        """,
        {"2D fix": 1},
    ),
    "Lotek with a preamble": (
        """
        Product Type: Lifecycle,,,
        Product ID: 1,,,
        ,,,
        GMT Time,Latitude,Longitude,Altitude
        5/13/2024 10:00:05 AM,47.25,-8.5,510
        """,
        {},
    ),
    "Vectronic": (
        """
        CollarID;UTC_Date;UTC_Time;LMT_Date;LMT_Time;Latitude [°];Longitude [°];Height [m];FixType
        1;13.05.2024;10:00:05;13.05.2024;12:00:05;47,25;-8,5;510;val. GPS-3D
        1;13.05.2024;11:00:05;13.05.2024;13:00:05;47,25;-8,5;510;GPS-2D
        1;01.01.2000;01:00:00;01.01.2000;03:00:00;N/A;N/A;N/A;No Fix
        """,
        {"no position": 1, "2D fix": 1},
    ),
    "Telonics": (
        TELONICS_TITLES
        + "Acquisition Time,Iridium Latitude,Iridium Longitude,GPS Fix Time,GPS Fix Attempt,"
        "GPS Latitude,GPS Longitude,GPS Altitude,GPS Horizontal Dilution\n"
        "2024.05.13 10:00:00,,,2024.05.13 10:00:05,Succeeded (3D),47.25,-8.5,510,1.2\n"
        "2024.05.13 10:30:00,47.3,-8.4,,,,,,\n"
        "2024.05.13 11:00:00,,,2024.05.13 11:00:09,Succeeded (2D),47.25,-8.5,,1.2\n",
        {"no position": 1, "2D fix": 1},
    ),
    "TechnoSmart": (
        """
        TagID,Date,Time,X,Y,Z,location-lat,location-lon,height-msl,hdop
        k1,13/05/2024,10:00:05.000,0.1,0.2,0.9,47.25,-8.5,510,0.9
        k1,13/05/2024,10:00:05.040,0.1,0.2,0.9,,,,
        """,
        {"no position": 1},
    ),
    "i-gotU": (
        "Date, Time, Latitude, Longitude, Altitude, Speed, Course, Type\n"
        "2024/05/13, 10:00:05, 47.250000, -8.500000, 510.00, 0.00, 0, -2\n",
        {},
    ),
    "hemispheres apart": (
        "UTC DATE,UTC TIME,LATITUDE,N/S,LONGITUDE,E/W,HEIGHT\n2024/5/13,100005,47.25,N,8.5,W,510\n",
        {},
    ),
    "degrees and minutes": ("time,lat,lon,alt\n2024-05-13 10:00:05,47°15'N,8°30.0'W,510\n", {}),
    "days of the year": (
        "Year,Julianday,Hour,Minute,Second,Latitude,Longitude,Alt\n24,134,10,0,5,47.25,-8.5,510\n",
        {},
    ),
    "GPX": (
        """
        <?xml version="1.0"?>
        <gpx xmlns="http://www.topografix.com/GPX/1/1"><wpt lat="1" lon="1"/><trk><trkseg>
        <trkpt lat="47.25" lon="-8.5"><ele>510</ele><time>2024-05-13T10:00:05Z</time></trkpt>
        <trkpt lat="47.25" lon="-8.5"><time>2024-05-13T10:01:05Z</time><fix>2d</fix></trkpt>
        </trkseg></trk></gpx>
        """,
        {"2D fix": 1},
    ),
}


@pytest.mark.parametrize("vendor", FILES)
def test_the_one_good_fix_is_found(read, vendor):
    text, dropped = FILES[vendor]
    dataset = read(text)
    assert times(dataset) == ["2024-05-13T10:00:05"]
    assert dataset.table[["longitude", "latitude", "altitude_m"]].iloc[0].tolist() == [
        -8.5,
        47.25,
        510,
    ]
    assert dataset.dropped == dropped


def test_movebanks_times_stay_utc_when_a_zone_is_given_for_the_hours(read):
    dataset = read(MOVEBANK, timezone="Europe/Zurich")
    assert times(dataset) == ["2024-05-13T10:00:05"]
    assert dataset.covariates["hour"].tolist() == ["12"]


def test_a_failed_fix_with_an_unset_clock_is_pointed_out(read):
    assert "1 of the rows with no position are dated by an unset" in said(
        read(FILES["Vectronic"][0])
    )


def test_technosmarts_bare_text_needs_only_its_roles(read):
    text = "21-07-2017,02:13:52\t62.95362\t-82.01671\t0\n21-07-2017,02:14:31\t62.9536\t-82.01683\t-12\n"
    dataset = read(text, columns={"time": "1", "latitude": "V2", "longitude": "column 3"})
    assert times(dataset) == ["2017-07-21T02:13:52", "2017-07-21T02:14:31"]
