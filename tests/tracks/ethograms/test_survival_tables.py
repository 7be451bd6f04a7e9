import pytest

from tracks import InputError


def stays(dataset):
    table = dataset.table[dataset.table["kind"] == "state"]
    return table[["behaviour", "next", "duration_s"]].fillna("").to_numpy().tolist()


@pytest.mark.parametrize(
    ("flag", "cut", "ended"),
    [("censored", 1, 0), ("status", 0, 1), ("status", 0.0, 1.0), ("event", "FALSE", "TRUE")],
)
def test_a_plain_table_of_times_to_an_event(read, flag, cut, ended):
    dataset = read(f"patient,time,{flag},sex\n1,8,{ended},m\n1,16,{cut},m\n2,8,{ended},f\n")
    assert stays(dataset) == [["waiting", "event", 8], ["waiting", "", 16], ["waiting", "event", 8]]
    assert dataset.covariates["sex"].tolist() == ["m", "m", "f"]


def exits(ended, cut):
    return f"""
        id,from,to,Tstart,Tstop,status
        1,1,2,0,4.5,{ended}
        1,1,3,0,4.5,{cut}
        1,2,3,4.5,9,{cut}
        2,1,2,0,2,{cut}
        2,1,3,0,2,{cut}
    """


def test_a_status_that_is_not_understood_is_not_passed_over(read):
    with pytest.raises(InputError, match=r"'2'.*'status'.*seen to end"):
        read(exits(2, 1))


@pytest.mark.parametrize(
    ("ended", "cut"), [(1, 0), (1.0, 0.0), ("Yes", "No"), ("T", "F"), (1, ""), ("dead", "censored")]
)
def test_a_row_for_each_possible_exit(read, ended, cut):
    dataset = read(exits(ended, cut))
    assert stays(dataset) == [["1", "2", 4.5], ["2", "", 4.5], ["1", "", 2]]
    assert dataset.dropped == {"an exit that was not taken": 2}


@pytest.mark.parametrize(
    "header",
    [
        "henID,henDate,stay,cens,zone,zone.next,type.trans",
        "ferrID,ferrDays,stay,cens,context,loc.next,type.trans",
    ],
)
def test_the_imputed_rows_of_gygax_et_al_are_no_stays(read, header):
    rows = ["a,a 1,5,0,x,y,x y", "a,a 1,7,0,y,x,y x", "a,a 1,12,1,x,z,x z", "a,a 1,12,1,z,x,z x"]
    dataset = read("\n".join([header, *rows, "a,a 2,3,0,x,z,x z"]))
    assert stays(dataset) == [["x", "y", 5], ["y", "x", 7], ["x", "z", 3]]
    assert dataset.dropped == {"imputed for a transition that was not seen": 2}


def test_a_censored_stay_that_names_what_followed_is_kept(read):
    dataset = read("animal,behaviour,next,duration,censored\na,x,y,5,0\na,y,x,5,1\nb,x,y,5,1\n")
    assert (len(stays(dataset)), dataset.dropped) == (3, {})


def test_a_shortened_id_is_the_animal_and_only_its_own_days_are_observations(read):
    rows = "\n7,7a,rest,5\n7,7a,walk,3\n7,7b,rest,4\n"
    roles = read("subjID,subjDate,behaviour,duration" + rows).roles
    assert (roles["animal"], roles["observation"]) == ("subjID", "subjDate")
    assert "observation" not in read("subjID,cowDate,behaviour,duration" + rows).roles
