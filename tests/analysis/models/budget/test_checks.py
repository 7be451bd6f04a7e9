import pandas as pd
import pytest

from analysis.core.results import Contents
from analysis.models.budget.checks import check_means
from analysis.models.budget.findings import advise


@pytest.mark.parametrize(("observed", "suits"), [(0, "no"), (0.01, "partly")])
def test_missing_a_group_that_never_showed_a_state_touches_the_findings(observed, suits):
    estimates = pd.DataFrame(
        [("diet=A", 0.03, observed, True), ("diet=B", 0.09, 0.095, False)],
        columns=["group", "share", "observed", "misfit"],
    ).assign(state="hide")
    contrasts = pd.DataFrame({"clear": [False], "misfit": [True]})
    assert check_means(estimates, contrasts).suits == suits
    said = " ".join(advise(Contents({}, lambda name: estimates, ["estimates"])))
    wanted = "seen in hide where diet is A, but it took 9.5% of the time where diet is B"
    assert (wanted in said) == (suits == "no")
