"""What the summary of a flight or movement result holds."""

from pydantic import JsonValue

from analysis.core.summaries import Summary


class StatesSummary(Summary, total=False):
    """Of any result whose states were decoded from tracks."""

    unsupported_states: list[str]
    # Only where states were given names: the model's own, and what each is called.
    own_states: list[str]
    state_names: list[str]
    step_s: float
    gap_steps: float
    min_steps: int
    steps: int
    segments: int
    animals: int
    switching_formula: str | None
    measures: list[str]
    dwell: bool
    fixes_without_terrain: int
    priors: dict[str, JsonValue]
    height_band: str | None
    # `flight` or `movement`, where another analysis rests on the states.
    decoded_by: str


class TracksSummary(StatesSummary, total=False):
    # What was left out in turn, when anchored states were compared with their labels.
    held_out: str
    # The checksums of the files that an applied model was fitted to.
    fitted_to: dict[str, str]
