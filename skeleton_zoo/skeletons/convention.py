"""How a recording's numbers were read. A model stores its training clips', so that later files are read alike."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass

from skeleton_zoo.skeletons.layout import Layout

LOW_SCORE = 0.3  # A joint scored lower is missing, unless the user or the tool has another cut-off.


@dataclass(frozen=True)
class Convention:
    """Each field is None where it is not known."""

    channels: str | None = None
    axes: tuple[str, ...] | None = None
    min_score: float | None = None
    estimator: str | None = None
    """What this package's own estimator looked for in a video: "body", "hands" or "both"."""
    tool: str | None = None
    """The program that wrote the file, where its structure tells."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "axes", self.axes and tuple(self.axes))  # JSON gives a list.

    def describe(self, layout: Layout) -> str:
        """One line on how points of this layout were read."""
        axes = ", ".join(f"{axis} {way}" for axis, way in zip("xyz"[: layout.dims], layout.axes, strict=False))
        parts = [
            f"{layout.dims}-D {layout.name} ({axes})",
            self.tool and f"from {self.tool}",
            self.channels and f"channels {self.channels}",
            self.min_score and f"joints scored below {self.min_score:g} left out",
        ]
        return f"Read as {', '.join(part for part in parts if part)}."

    @classmethod
    def shared(cls, conventions: Iterable["Convention"]) -> "Convention":
        """The fields on which all that know them agree."""
        known = (set(values) - {None} for values in zip(*map(astuple, set(conventions)), strict=True))
        return cls(*(values.pop() if len(values) == 1 else None for values in known))
