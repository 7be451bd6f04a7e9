"""Yes and no, as people and programs write them, in lower case."""

YES = ("1", "1.0", "1,0", "1.00", "1,00", "true", "t", "yes", "y")
NO = ("0", "0.0", "0,0", "0.00", "0,00", "false", "f", "no", "n")
