"""The flight model's states, in the order of its table's columns."""

STATES = ("directed_thermal", "gliding", "convoluted_thermal", "perching", "orographic")
STATES_WITHOUT_TERRAIN = (*STATES[:4], "level_flight")
