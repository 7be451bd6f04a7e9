"""What the specs of all analyses share."""

import inspect

from pydantic.fields import FieldInfo

from tracks.outline import Outline
from tracks.settings import Frozen, Seconds, setting


class Spec(Frozen):
    """What is asked of an analysis. Each one's own spec fixes `model` to its name."""

    model: str = ""

    def check(self, outline: Outline) -> None:
        """Refuse what can be refused from a dataset's outline alone."""


class SamplingSpec(Spec):
    seed: int = setting("Seed", "The same seed gives the same numbers.", 1, ge=0, lt=2**32)
    sampling_limit_s: Seconds = setting(
        "Sampling limit (s)",
        "Sampling goes on until the fit has converged or this time is up.",
        840,
        gt=0,
        le=6 * 3600,
    )

    @classmethod
    def settings(cls) -> dict[str, FieldInfo]:
        """The model's own come first."""
        settings = super().settings()
        names = (name for each in cls.__mro__ for name in inspect.get_annotations(each))
        return {name: settings[name] for name in names if name in settings}
