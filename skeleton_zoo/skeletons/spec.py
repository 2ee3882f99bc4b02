"""What a model expects as input. It is stored in every model, and it alone drives `prepare`."""

from dataclasses import asdict, dataclass, field
from typing import Any

from skeleton_zoo._util.versioned import check_version
from skeleton_zoo.skeletons.convention import Convention
from skeleton_zoo.skeletons.layout import Layout
from skeleton_zoo.skeletons.toolbox import ToolboxInput

SPEC_VERSION = 2  # The defaults of the fields are what earlier versions meant without them.
IDLE_NAMES = ("none", "idle", "neutral", "nothing", "background", "no action", "no_action")


@dataclass(frozen=True)
class InputSpec:
    """The meaning of a model's input tensor."""

    layout: Layout
    """The tensor's joints, axes and number of coordinates."""
    frames: int
    people: int = 1
    sampling: str = "uniform"
    """How frames are chosen: interpolated at the middles of `frames` equal parts of the clip."""
    depth_optional: bool = False
    """Whether a 3-D tensor may hold a 2-D clip, with zeros for depth."""
    source_layout: Layout | None = None
    """The layout of the clips the model was made for, where that is not the tensor's own."""
    duration: float = 2.0
    """Seconds that a typical action takes: the default window of live recognition."""
    idle_class: str | None = None
    """The class that means nothing is happening."""
    held_poses: bool = False
    """Whether some classes are poses held still, so that live use must not take stillness for idleness."""
    windowed: bool = False
    """Whether a clip several times `duration` long is judged by windows, and not squeezed into one input."""
    longest: float = 0.0
    """Seconds up to which a clip is judged whole all the same, because training had clips that long."""
    estimated_depth: bool = True
    """Whether a pose estimator's guess at depth is used. If not, such a clip counts as 2-D."""
    convention: Convention = field(default_factory=Convention)
    """How the training files were read."""
    toolbox: ToolboxInput | None = None
    """For a model from PYSKL or MMAction2: their preparation, which takes the place of ours and of `sampling`."""

    def __post_init__(self) -> None:
        if self.sampling != "uniform" or self.frames < 1 or self.people < 1:
            raise ValueError(f"Cannot take {self.people} people x {self.frames} frames by {self.sampling!r} sampling.")
        if self.toolbox:
            self.toolbox.check(self.layout)

    @property
    def shape(self) -> tuple[int, int, int, int]:
        """(people, frames, joints, coordinates) of one prepared clip."""
        values = self.toolbox.channels(self.layout.dims) if self.toolbox else self.layout.dims
        return self.people, self.frames, len(self.layout.joints), values

    @property
    def clip_layout(self) -> Layout:
        """The layout to assume for points that come without one."""
        return self.source_layout or self.layout

    def to_dict(self) -> dict[str, Any]:
        layouts = {name: value.to_dict() for name, value in vars(self).items() if isinstance(value, Layout)}
        records = {"convention": asdict(self.convention), "toolbox": self.toolbox and asdict(self.toolbox)}
        return {"version": SPEC_VERSION} | vars(self) | layouts | records

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "InputSpec":
        values = dict(data)
        check_version(values.pop("version"), SPEC_VERSION, "The input spec")
        values["convention"] = Convention(**values.get("convention", {}))
        values["toolbox"] = values.get("toolbox") and ToolboxInput(**values["toolbox"])
        for name in ("layout", "source_layout"):
            if values.get(name):
                values[name] = Layout(**values[name])
        return cls(**values)
