"""Default movement fits of real tracks, against labels that the fits never see.

python -m benchmarks.labelled_tracks
"""

import scipy.stats

import analysis
import tracks
from benchmarks.measuring import SHARED

FILES = ("gannet_video.csv", "albatrosses_wet_dry.csv.gz", "boobies_dives_15s.csv.gz")


def agreement(fixes):
    """With each state given its commonest label."""
    counts = fixes.groupby(["state", "label"]).size()
    return counts.groupby("state").max().sum() / len(fixes)


def auc_of_dives(fixes):
    """A fix's score is its states' rates of diving, weighted by their probabilities."""
    chances, dives = fixes.filter(regex="^p_").to_numpy(), (fixes["label"] == "dive").to_numpy()
    scores = chances @ (dives @ chances / chances.sum(axis=0))
    wins = scipy.stats.mannwhitneyu(scores[dives], scores[~dives]).statistic
    return wins / dives.sum() / (~dives).sum()


def main():
    for name in FILES:
        result = analysis.fit(tracks.read(SHARED / "data/labelled" / name), analysis.MovementSpec())
        summary, fixes = result.summary, result.tables["fixes"]
        fixes = fixes[fixes["state"].notna() & (fixes["label"].fillna("") != "")]
        score = auc_of_dives(fixes) if "dives" in name else agreement(fixes)
        lagged = result.tables["residuals"].query("kind == 'autocorrelation' and at == 1")
        print(
            f"{name}: {len(summary['states'])} states at {summary['step_s']:g} s,",
            f"{summary['verdict']}, score {score:.4f}, lag-1 residual autocorrelation",
            lagged.set_index("stream")["value"].round(2).to_dict(),
            flush=True,
        )


if __name__ == "__main__":
    main()
