import contextlib

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.regression.formulas import parse_formula, term_name
from analysis.regression.matrices import build_design
from tracks import InputError


def test_nested_and_crossed_groupings_are_spelled_out():
    formula = parse_formula("~ a*b + (1|pen/hen) + (1|`the date`)")
    assert [term_name(term) for term in formula.terms] == ["Intercept", "a", "b", "a:b"]
    assert [term_name(each.by) for each in formula.groupings] == ["pen", "pen:hen", "the date"]


@pytest.mark.parametrize(
    "text",
    [
        "exec('1')",
        "np.log(a)",
        "{a + 1}",
        "log(open(a))",
        "log(a.__class__())",
        "`eval`(a)",
        "a[0]",
        "__import__('os')",
        "a.__class__",
        "s(a, by=open(b))",
        "s(a, k=exit())",
        "(1|eval(a))",
        "((1|a))",
        "y ~ a",
        "a +",
        "",
    ],
)
def test_whatever_is_not_columns_and_allowed_functions_is_refused(text):
    with pytest.raises(InputError):
        parse_formula(text)


def test_slopes_smooths_and_cycles_are_spelled_out():
    formula = parse_formula("-1 + a + s(x, by=a, k=6) + cyclic(t):a + (-1 + a | g) + (x || g:h)")
    assert [term_name(term) for term in formula.terms] == ["a", "a:x", "sin(t):a", "cos(t):a"]
    assert list(map(str, formula.groupings)) == ["(0 + a|g)", "(1 + x||g:h)"]
    assert formula.smooths == (("x", "a", 6, "s"),)


def test_an_odd_column_name_is_only_a_name():
    assert parse_formula("`__import__('os') | 1` + (1|`a)b`)").columns == [
        "__import__('os') | 1",
        "a)b",
    ]


def test_the_prior_treats_the_last_level_like_the_others():
    design = build_design(parse_formula("a").terms, pd.DataFrame({"a": list("wxyz")}))
    root, matrix = design.effects_of_levels().toarray(), design.matrix.toarray()
    assert np.ptp(np.diag(matrix @ np.linalg.inv(root.T @ root) @ matrix.T)) < 1e-12


def test_a_function_off_the_list_is_named_with_those_on_it():
    with pytest.raises(InputError, match=r"'sin' is not allowed.*'log'"):
        parse_formula("sin(a)")


@given(
    st.lists(st.sampled_from([*"ab01+-*/:()|` .", "log(", "(1|", "s(", ",by="]), max_size=12).map(
        "".join
    )
)
def test_any_text_is_parsed_or_refused(text):
    with contextlib.suppress(InputError):
        assert parse_formula(text).terms


def test_factors_get_sum_contrasts_as_in_r():
    table = pd.DataFrame({"a": list("xxyyzz"), "b": list("pqpqpq")})
    design = build_design(parse_formula("a * b").terms, table)
    assert design.names == ["Intercept", "a[x]", "a[y]", "b[p]", "a[x]:b[p]", "a[y]:b[p]"]
    np.testing.assert_array_equal(design.matrix.toarray()[-1], [1, -1, -1, -1, 1, 1])


def test_a_column_that_others_determine_is_left_out_and_named():
    table = pd.DataFrame({"a": list("xxyy"), "b": list("ppqq")})
    assert build_design(parse_formula("a + b").terms, table).aliased == ["b[p]"]


@pytest.mark.parametrize("text", ["a + I(a^2)", "a + I(a**2)", "a + a^2", "poly(a, 2)"])
def test_a_square_may_be_written_as_in_r(text):
    assert parse_formula(text).terms == parse_formula("a + square(a)").terms
