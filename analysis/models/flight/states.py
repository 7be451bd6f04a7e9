"""The flight model's states."""

DIRECTED, GLIDING, CONVOLUTED = "directed_thermal", "gliding", "convoluted_thermal"
PERCHING, OROGRAPHIC, LEVEL = "perching", "orographic", "level_flight"
FLAPPING, SLOW = "flapping", "slow_movement"

# Those of Pirotta et al. 2018.
STATES = (DIRECTED, GLIDING, CONVOLUTED, PERCHING, OROGRAPHIC)
STATES_WITHOUT_TERRAIN = (*STATES[:4], LEVEL)
# In the order of the model's columns. Level flight is flapping that might be something else.
COLUMNS = (*STATES, FLAPPING, SLOW)
ALL_STATES = (*COLUMNS, LEVEL)

THERMALS, SOARING = (DIRECTED, CONVOLUTED), (DIRECTED, GLIDING, CONVOLUTED)
GROUNDED = (PERCHING, SLOW)
