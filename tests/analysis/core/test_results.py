import pandas as pd

from analysis.core.csv_files import to_csv


def test_exported_text_cannot_act_as_a_formula_and_numbers_stay_numbers():
    table = pd.DataFrame({"animal": ["=cmd()", "@a", "-5", "007"], "value": [-1.5, 2, 3, 4]})
    assert to_csv(table).split() == ["animal,value", "'=cmd(),-1.5", "'@a,2", "-5,3", "007,4"]
