"""The words in a column's name that point to each kind of column."""


def _set_of(text: str) -> frozenset[str]:
    return frozenset(text.split())


UNITS_OF_STUDY = _set_of(
    "animal individual subject focal patient bird hen chick mouse rat fish cow calf pig sow sheep "
    "goat horse dog cat ferret tag ring band collar chip rfid transponder device logger ptt "
    "deployment pen cage tank aquarium aviary enclosure paddock stall box hive vial arena litter "
    "brood clutch nest herd flock troop pack colony family pair dyad dam sire mother father room "
    "barn house farm batch block cohort replicate rep site plot transect territory station "
    "file filename video recording observation session trial track trip observer coder rater "
    "scorer experimenter"
)
NUMBERINGS = _set_of("id ids identifier no nr num number serial uuid")
# After a unit these still name it, as in `site_name`.
LABELS = _set_of("name code label")
CLASSES = _set_of(
    "treatment treat trt condition diet feed drug dose dosage genotype strain breed line species "
    "sex gender type class category stage status phase regime housing enrichment"
)
MEASURES = _set_of(
    "temperature temp speed velocity wind humidity pressure rain rainfall precipitation cloud "
    "radiation lux mass weight length width height depth size area volume density distance dist "
    "altitude elevation slope aspect heading direction angle age duration latency count incidence "
    "rate ratio percent percentage proportion voltage volt battery accuracy error dop hdop vdop "
    "pdop satellites strength signalstrength salinity ndvi odba vedba "
    "kg mg cm mm km ms sec seconds minutes hours days weeks months years"
)
REMARKS = _set_of("comment comments note notes remark remarks flag modifier modifiers outlier")
DATES = _set_of("date datetime timestamp day night week month year doy yday jday weekday")
HOURS = _set_of("hour hr")
COORDINATES = _set_of(
    "lat latitude lon lng longitude easting northing utm utmx utmy coordinates coords geometry "
    "ecefx ecefy ecefz"
)
# What these hold may say where, even in words.
SITES = _set_of(
    "nest colony farm site plot transect territory station location locality place position "
    "address region country home roost den grid gps"
)
# These also stand in `x_speed` and `long_term`.
AXES = _set_of("x y long")
