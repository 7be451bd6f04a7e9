"""From what the engine decoded to state sequences, which know nothing of it."""

from analysis.hmm.decoder import Decoded
from analysis.models.flight.preset import PERCHING
from analysis.sequences.state_sequences import DrawnAltitudes, Heights, StateSequences, Total


def as_sequences(decoded: Decoded) -> StateSequences:
    """The large arrays are shared, not copied."""
    steps, altimetry = decoded.setup.steps, decoded.setup.latent
    measured_m = steps[["altitude_start_m", "altitude_end_m"]].to_numpy()
    drawn, total = None, Total()
    if altimetry:
        total = Total("any_flight", without=(decoded.states[PERCHING],))
        # Drawn altitudes are kept only for a fit that counts the time in a band of heights.
        if kept := [draw.true_values for draw in decoded.draws if draw.true_values is not None]:
            drawn = DrawnAltitudes(kept, altimetry.ends)
    heights = Heights(
        measured_m=steps["altitude_start_m"].to_numpy(),
        estimated_m=measured_m if decoded.true_values is None else decoded.true_values,
        ground_m=steps[["ground_m", "end_ground_m"]].to_numpy(),
        drawn=drawn,
    )
    return StateSequences(
        steps=steps,
        step_s=decoded.setup.rules.step_s,
        states=tuple(decoded.states),
        probabilities=decoded.probabilities,
        paths=decoded.paths,
        viterbi=decoded.viterbi,
        heights=heights,
        total=total,
    )
