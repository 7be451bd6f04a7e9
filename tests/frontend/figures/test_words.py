import pytest

from analysis.core.wording import estimate, length_of_time, one_than_another, plain, time_estimate
from frontend.figures.words import in_words, term_in_words


@pytest.mark.parametrize(
    ("term", "words"),
    [
        ("transition[A>C]:previous[C]", "A → C, previous C"),
        ("light[day]:state_1>state_2", "light day, state 1 → state 2"),
        ("hen:date", "hen, date"),
        ("hen-012:2024-05-01", "hen-012, 2024-05-01"),
        ("window[18:00-06:00]", "window 18:00-06:00"),
    ],
)
def test_terms(term, words):
    assert term_in_words(term) == words


def test_only_the_models_own_names_change():
    text = "convoluted_thermal>gliding at my_column>3, in lay_down"
    assert in_words(text, ["convoluted_thermal", "gliding"]) == (
        "convoluted thermal → gliding at my_column>3, in lay_down"
    )


def test_numbers_have_no_exponents_and_no_rows_of_zeros():
    assert [plain(it) for it in (28_700.4, 0.000_123_4, 1e-12)] == ["28,700", "0.000123", "0"]
    assert estimate({"median": 1e-9, "lower": 1e-14, "upper": 2.1e-6}) == "under 0.000002"
    assert [length_of_time(it) for it in (45, 1800, 28_700 * 60)] == ["45 s", "30 min", "20 days"]
    assert (
        time_estimate({"median": 36_000, "lower": 28_800, "upper": 46_800})
        == "10.0 h (8.0 to 13.0)"
    )


@pytest.mark.parametrize(
    ("setting", "versus", "words"),
    [
        ("size=<=5, wet", "size=>5", "where size is <=5, wet than where it is >5"),
        ("d=b, s=f", "d=a, s=f", "where d is b than where it is a, given that s is f"),
        ("d=b, s=m", "d=a, s=f", "where d is b and s is m than where d is a and s is f"),
    ],
)
def test_two_settings_are_compared_in_words(setting, versus, words):
    assert one_than_another(setting, versus) == words
