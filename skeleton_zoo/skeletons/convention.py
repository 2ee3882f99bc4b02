"""How a recording's numbers were read. A model stores its training clips', so that later files are read alike."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass


@dataclass(frozen=True)
class Convention:
    """Each field is None where it is not known."""

    channels: str | None = None
    axes: tuple[str, ...] | None = None
    min_score: float | None = None
    estimator: str | None = None
    """What this package's own estimator looked for in a video: "body", "hands" or "both"."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "axes", self.axes and tuple(self.axes))  # JSON gives a list.

    @classmethod
    def shared(cls, conventions: Iterable["Convention"]) -> "Convention":
        """The fields on which all that know them agree."""
        known = (set(values) - {None} for values in zip(*map(astuple, set(conventions)), strict=True))
        return cls(*(values.pop() if len(values) == 1 else None for values in known))
