import pandas as pd
import pytest

from analysis.models.flight.states import STATES
from analysis.models.hidden_states.inputs.labels import compare_with_labels


def test_accuracy_and_reliability_follow_the_users_matches():
    labels = pd.Series(["Thermal"] * 4 + ["Gliding"] * 2 + [None, "other"])
    decoded = pd.Series([STATES[at] for at in (0, 2, 2, 1, 1, 0, 0, 0)])
    tables = compare_with_labels(labels, decoded, STATES, {"thermal": [STATES[0], STATES[2]]})
    agreement = tables["agreement"].set_index("label")[["accuracy", "reliability"]]
    assert agreement.loc["Thermal"].tolist() == pytest.approx([3 / 4, 3 / 5])
    assert agreement.loc["Gliding"].tolist() == pytest.approx([1 / 2, 1 / 2])
    assert agreement.loc["other"].isna().all()
    assert tables["confusion"]["steps"].sum() == 7
