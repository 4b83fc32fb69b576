"""What every page's section of a scene has in common."""

from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, StringConstraints

Name = Annotated[str, StringConstraints(max_length=200)]
MethodText = Annotated[str, StringConstraints(min_length=1, max_length=200)]
EpisodeText = Annotated[str, StringConstraints(max_length=200_000)]


class Section(BaseModel):
    """Saved links hold these fields by name: add fields, with defaults, but never rename or remove one."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def for_another_world(self) -> Self:
        """This section without the settings that only make sense in the world that was just left."""
        return self
