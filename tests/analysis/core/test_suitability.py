from analysis.core.suitability import checks_in


def test_checks_that_say_only_whether_they_misfit_can_be_built_on():
    rows = [{"check": "stays", "misfit": misfit, "sentence": ""} for misfit in (True, False)]
    assert [check.suits for check in checks_in({"checks": rows})] == ["no", "yes"]
