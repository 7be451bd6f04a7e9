"""State sequences on disk, less any drawn altitudes, which would take gigabytes."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.sequences.state_sequences import Heights, StateSequences, Total
from tracks.storing import Opener

_HEIGHTS = ("measured_m", "estimated_m", "ground_m")


def save_sequences(sequences: StateSequences, folder: Path) -> None:
    """Into a folder that exists."""
    facts = {"step_s": sequences.step_s, "states": sequences.states, "total": sequences.total}
    (folder / "sequences.json").write_text(json.dumps(facts | {"paths": len(sequences.paths)}))
    sequences.steps.to_parquet(folder / "steps.parquet", compression="zstd")
    arrays: dict[str, np.ndarray] = {"probabilities": sequences.probabilities}
    if sequences.viterbi is not None:
        arrays["viterbi"] = sequences.viterbi
    if sequences.heights:
        arrays |= {name: getattr(sequences.heights, name) for name in _HEIGHTS}
    # A path mostly has the likeliest state, so only where it has another takes any room.
    likeliest = sequences.probabilities.argmax(axis=1).astype(np.int8)
    arrays["departures"] = np.packbits(differing := sequences.paths != likeliest)
    arrays["others"] = sequences.paths[differing].astype(np.int8)
    np.savez_compressed(folder / "sequences.npz", allow_pickle=False, **arrays)


def load_sequences(opener: Opener) -> StateSequences:
    """`opener` opens each of the files by name."""
    facts, arrays = json.load(opener("sequences.json")), dict(np.load(opener("sequences.npz")))
    likeliest = arrays["probabilities"].argmax(axis=1).astype(np.int8)
    paths = np.tile(likeliest, (facts["paths"], 1))
    differing = np.unpackbits(arrays["departures"], count=paths.size).view(bool)
    paths[differing.reshape(paths.shape)] = arrays["others"]
    total, without = facts["total"]
    return StateSequences(
        steps=pd.read_parquet(opener("steps.parquet")),
        step_s=facts["step_s"],
        states=tuple(facts["states"]),
        probabilities=arrays["probabilities"],
        paths=paths,
        viterbi=arrays.get("viterbi"),
        heights=Heights(*(arrays[it] for it in _HEIGHTS)) if _HEIGHTS[0] in arrays else None,
        total=Total(total, tuple(without)),
    )
