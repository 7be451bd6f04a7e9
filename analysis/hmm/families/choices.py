"""A spec's choice among the families, which plug-ins may add to after the spec is defined."""

from dataclasses import dataclass
from typing import Literal

from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler, TypeAdapter
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema, core_schema

from analysis.hmm.families.family import Use
from analysis.hmm.families.registry import names_for


@dataclass(frozen=True)
class FamilyFor:
    """`Annotated[str, FamilyFor(use)]` acts as a `Literal` of the names that are listed now."""

    use: Use

    def literal(self) -> type[str]:
        return Literal[names_for(self.use)]  # type: ignore[return-value]

    def __get_pydantic_core_schema__(
        self, source: type, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        return core_schema.no_info_before_validator_function(
            lambda name: TypeAdapter(self.literal()).validate_python(name), handler(source)
        )

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> JsonSchemaValue:
        return {**handler(schema), "enum": list(names_for(self.use))}
