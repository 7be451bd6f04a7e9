"""How fixes are made into steps."""

from dataclasses import dataclass

MOST_STEPS = 3_000_000
# In steps. An interval this near to a whole number of them is on time.
CLOCK_JITTER = 0.1
# In steps. Two fixes this far apart measure one step, with its length in proportion.
SHORTEST_SINGLE, LONGEST_SINGLE = 0.6, 1.6


@dataclass(frozen=True)
class StepRules:
    """Split at gaps of over `gap_steps` steps, and keep segments of `min_steps` or more.

    Attributes
    ----------
    filled_as_data
        Points lie on a regular grid, between the fixes, and all count as measured.
    follows_tag
        A tag's slower schedules, and its silences while the animal stays put, are no gaps.
    """

    step_s: float
    gap_steps: float = 5
    min_steps: int = 10
    filled_as_data: bool = False
    follows_tag: bool = False


PAPER_RULES = StepRules(60, filled_as_data=True)
