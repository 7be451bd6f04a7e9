"""What the specs of all analyses share."""

from pydantic import BaseModel, ConfigDict, Field
from pydantic.fields import FieldInfo


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class BaseSpec(Frozen):
    seed: int = Field(
        default=1, ge=0, lt=2**32, title="Seed", description="The same seed gives the same numbers."
    )
    sampling_limit_s: float = Field(
        default=600,
        gt=0,
        le=6 * 3600,
        title="Sampling limit (s)",
        description="Sampling goes on until the fit has converged or this time is up.",
    )

    @classmethod
    def settings(cls) -> dict[str, FieldInfo]:
        """The fields that forms and the command line offer: the model's own, then the shared."""
        fields = sorted(cls.model_fields.items(), key=lambda item: item[0] in BaseSpec.model_fields)
        return {name: field for name, field in fields if field.description}
