"""The sentences of the methods that say how a classifier gave the steps their states."""

from collections.abc import Iterator

from analysis.core.wording import length_of_time, listed
from analysis.models.classifier.summary import ClassifierSummary
from tracks.errors import quoted

_HELD_OUT = {
    "animals": "whole animals",
    "stretches": "stretches of time that split no bout, since under five animals had labels",
    "bursts": "random groups of bursts, since those had no times",
}


def describe_classifier(summary: ClassifierSummary) -> list[str]:
    return [*_training(summary), *_testing(summary), *_use(summary)]


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _training(summary: ClassifierSummary) -> Iterator[str]:
    yield (
        f"We classified {_counted(summary['steps'], 'step')} of about "
        f"{length_of_time(summary['step_s'], 3)}, from {_counted(summary['animals'], 'animal')}, "
        f"as {listed(summary['states'])}."
    )
    if "fitted_to" in summary:
        yield f"The classifier had been trained on {listed(list(summary['fitted_to']))}."
    else:
        yield f"We trained the classifier on the {summary['labelled_steps']:,} that had a label."
    if ignored := summary["spec"].get("ignore_label"):
        yield f"Steps labelled {quoted(ignored, 40)} counted as unlabelled."  # type: ignore[arg-type]
    in_order = summary["segments"] < summary["steps"]
    yield (
        f"Its features were measures of {listed(summary['signals'])}, at each step"
        f"{' and in windows of several lengths around it' if in_order else ''}."
    )
    if giveaways := summary["giveaways"]:
        yield f"We left out {quoted(giveaways, 40)}, which alone gave the label away."
    yield (
        "With scikit-learn (Pedregosa et al. 2011), we grew 100 extremely randomised trees (Geurts "
        "et al. 2006) and 25 to 100 rounds of gradient-boosted trees (Friedman 2001), and trained "
        "a neural network with one hidden layer of 64 units. Their settings depended only on the "
        "number of labelled steps. Of over 20,000 such steps, a sample of about that many was used."
    )
    yield (
        "Their three sets of probabilities were combined and calibrated"
        f"{', and smoothed over time by a forward-backward pass' if in_order else ''}, with "
        "weights that were fitted to held-out predictions."
    )


def _testing(summary: ClassifierSummary) -> Iterator[str]:
    held_out, units = summary["held_out"], summary["held_out_units"]
    if held_out in _HELD_OUT:
        yield (
            f"It was tested by cross-validation in up to ten folds, holding out {units:,} "
            f"{_HELD_OUT[held_out]}. The scores' 95% intervals came from a Bayesian bootstrap of "
            "those, widened for their number."
        )
    else:
        yield (
            "We scored it on the labels of these data, which it had not seen, with 95% intervals "
            f"from a Bayesian bootstrap of {units:,} animals or stretches, widened for their "
            "number."
        )


def _use(summary: ClassifierSummary) -> Iterator[str]:
    if summary["labelled_steps"] == summary["steps"]:
        yield "Every step had a label, so budgets and sequences of states were those of the labels."
        return
    has_labels = summary["labelled_steps"] > 0
    labelled = "took each labelled step at its label, and for the rest " if has_labels else ""
    yield (
        f"Budgets {labelled}corrected the probabilities by a regularised inverse of the held-out "
        "confusion matrix, estimated with the labels around each step as instrumental variables. "
        "Its doubt is in the activity budget's intervals."
    )
    if summary["model"] == "budget":
        yield "The comparison of groups took the corrected shares as observed, without that doubt."
    if summary["segments"] < summary["steps"]:
        yield (
            "Whole sequences of states were drawn from the probabilities, keeping to any labels, "
            "with chances of switching scaled to match those in the training labels."
        )
