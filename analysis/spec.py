"""What the specs of all analyses share."""

import inspect

from pydantic.fields import FieldInfo

from tracks.settings import Frozen, Seconds, setting


class BaseSpec(Frozen):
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
        own = inspect.get_annotations(cls)
        ranked = sorted(
            super().settings().items(),
            key=lambda it: (it[0] not in own, it[0] in BaseSpec.model_fields),
        )
        return dict(ranked)
