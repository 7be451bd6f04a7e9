import json
import os
import subprocess
import sys
import zipfile

import arviz
import pandas as pd
import pytest

from tests.product import ROOT, ethostate


def test_inspect_needs_no_data_folder(example_files, tmp_path):
    environment = os.environ | {"ETHOSTATE_DATA": str(tmp_path / "data")}
    summary = json.loads(
        ethostate("inspect", example_files / "hens.csv", "--json", env=environment).stdout
    )
    table = pd.read_csv(example_files / "hens.csv")
    assert (summary["kind"], summary["rows"], summary["kept"]) == (
        "ethogram",
        len(table),
        len(table),
    )
    assert sum(row["seconds"] for row in summary["budget"]) == pytest.approx(
        table["duration_s"].sum()
    )
    assert not (tmp_path / "data").exists()


def test_inspect_takes_every_kind_of_choice_and_writes_the_dropped_rows(tmp_path):
    (tmp_path / "a.csv").write_text("wer,t,zone,ok\nx,0,a,1\nx,2,=b,0\nx,4,c,1\nx,9,d,1\n")
    (tmp_path / "sheet.csv").write_text("wer,sex\nx,f\n")
    choices = "--column animal=wer --column time=t --time-unit min --leave-out ok=0 --rename c=a "
    choices += "--rename d=e --first-stays-whole --animals sheet.csv --dropped gone.csv --json"
    summary = json.loads(ethostate("inspect", "a.csv", *choices.split(), cwd=tmp_path).stdout)
    assert [(row["behaviour"], row["seconds"]) for row in summary["budget"]] == [
        ("a", 540),
        ("e", 0),
    ]
    assert "sex" in summary["covariates"]
    assert (tmp_path / "gone.csv").read_text().splitlines()[1] == "a.csv,3,left out by ok,x,2,'=b,0"
    run = ethostate("inspect", "a.csv", *choices.replace("gone", "a").split(), cwd=tmp_path)
    assert "would overwrite" in run.stderr


def test_letters_that_the_output_lacks_are_written_as_codes(tmp_path):
    rows = "animal,time,behaviour\na,0,čištění\na,5,rest\na,9,čištění\n"
    (tmp_path / "a.csv").write_text(rows, encoding="utf-8")
    windows = {"env": os.environ | {"PYTHONIOENCODING": "cp1252"}, "encoding": "cp1252"}
    written = "\\u010dišt\\u011bní"

    def run(*arguments):
        return ethostate(*arguments, cwd=tmp_path, **windows)

    assert written in run("inspect", "a.csv").stdout
    summary = json.loads(run("inspect", "a.csv", "--json").stdout)
    assert "čištění" in [row["behaviour"] for row in summary["totals"]]
    assert written in run("simulate", "hens", "--small", "--out", "čištění").stdout
    refusal = run("inspect", "čištění.csv").stderr
    assert (written in refusal, "Traceback" in refusal) == (True, False)


def test_fit_writes_the_promised_files(example_files, tmp_path):
    hens, archive = example_files / "hens.csv", tmp_path / "study.zip"
    run = ethostate(
        "fit",
        "survival",
        hens,
        "--out",
        tmp_path,
        "--seed",
        7,
        "--zip",
        archive,
        "--no-coordinates",
    )
    assert (run.returncode, run.stderr) == (0, "")
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert summary.keys() >= {"verdict", "reasons", "max_rhat", "min_ess", "divergences", "seconds"}
    assert (summary["verdict"], summary["spec"]["seed"]) == ("converged", 7)
    for name, columns in {
        "parameters": "parameter level median lower upper sd ess rhat",
        "budget": "group level state share lower upper",
        "transitions": "from to probability lower upper",
        "curves": "curve from to time_s median lower upper",
    }.items():
        assert set(columns.split()) <= set(pd.read_csv(tmp_path / f"{name}.csv"))
    sds = pd.read_csv(tmp_path / "parameters.csv").query("parameter == 'sd'")
    assert arviz.from_netcdf(tmp_path / "posterior.nc").posterior["sd"].shape[::2] == (4, len(sds))
    assert summary.keys() >= {"design", "findings", "effects_named", "suits_data"}
    assert "Verdict: converged" in (tmp_path / "report.html").read_text()

    assert "lacks hens.csv" in ethostate("rerun", archive, "--out", tmp_path / "again").stderr
    with zipfile.ZipFile(archive) as whole, zipfile.ZipFile(tmp_path / "edited.zip", "w") as edited:
        for name in whole.namelist():
            edited.writestr(
                name,
                whole.read(name).replace(b",0.", b",1.")
                if name.endswith("/budget.csv")
                else whole.read(name),
            )
    run = ethostate("rerun", tmp_path / "edited.zip", "--input", hens, "--out", tmp_path / "again")
    assert "two seeds would: 'budget'. " in run.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["survival", "missing.csv"], "cannot be opened"),
        (["survival", "hens.csv", "--formula", "system(pen)"], "'system' is not allowed"),
        (["survival", "hens.csv", "--step", "60s"], "'Step' does not apply"),
        (["flight", "hens.csv"], "needs GPS tracks"),
        (["flight", "eagles.csv", "--column", "terrain=slope"], "no column 'slope'"),
    ],
)
def test_refused_input_exits_with_its_cause(example_files, tmp_path, arguments, cause):
    run = ethostate("fit", *arguments, "--out", tmp_path / "out", cwd=example_files)
    assert run.returncode != 0
    assert cause in run.stderr
    assert "Traceback" not in run.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(("study", "animals"), [("eagles", 28), ("ferrets", 7)])
def test_simulated_studies_read_back_whole(tmp_path, study, animals):
    assert ethostate("simulate", study, "--out", tmp_path, "--seed", 2).returncode == 0
    summary = json.loads(ethostate("inspect", tmp_path / f"{study}.csv", "--json").stdout)
    assert (len(summary["animals"]), summary["dropped"]) == (animals, {})


def test_the_web_process_never_imports_pymc():
    script = (
        "import sys, behaviour.wsgi, behaviour.urls, analysis;"
        "analysis.parse_spec({'model': 'survival', 'formula': 'transition'});"
        "import analysis.models.survival.preview, analysis.models.hidden_states.planning;"
        "print(sorted({'pymc', 'pytensor', 'numba'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "[]\n"


@pytest.mark.parametrize(
    "twice", [("--animals", "a.csv", "--animals", "b.csv"), ("--column", "x=a", "--column", "x=b")]
)
def test_the_first_of_two_values_is_not_ignored(example_files, twice):
    run = ethostate("inspect", example_files / "hens.csv", *twice)
    assert run.returncode != 0
    assert twice[0] in run.stderr.splitlines()[-1]
