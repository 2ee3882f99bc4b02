"""Everything about a model except its weights. Every stored form of a model carries one."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from skeleton_zoo._util.versioned import check_version
from skeleton_zoo.skeletons import InputSpec

BLUEPRINT_VERSION = 2


@dataclass(frozen=True)
class Blueprint:
    """An architecture with its settings, the input it takes and the classes it tells apart."""

    architecture: str
    spec: InputSpec
    classes: tuple[str, ...]
    settings: Mapping[str, Any] = field(default_factory=dict)
    unknown_below: float = 0.0
    """The familiarity below which a clip is `unknown`. Zero turns that off."""
    familiarity: Mapping[str, int] = field(default_factory=dict)
    """The sizes of the layer that measures familiarity. Empty if the model has none."""
    network: Any = field(default=None, compare=False, repr=False)
    """The user's own Keras backbone, which only a .keras file can store."""

    def __post_init__(self) -> None:
        if not self.classes or len(set(self.classes)) < len(self.classes):
            raise ValueError(f"A model needs class names, and none twice, not {list(self.classes)}.")
        if not 0 <= self.unknown_below <= 1:
            raise ValueError(f"unknown_below is a number from 0 (never unknown) to 1, not {self.unknown_below}.")

    def to_dict(self) -> dict[str, Any]:
        return {
            "version": BLUEPRINT_VERSION,
            "architecture": self.architecture,
            "spec": self.spec.to_dict(),
            "classes": list(self.classes),
            "settings": dict(self.settings),
            "unknown_below": self.unknown_below,
            "familiarity": dict(self.familiarity),
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Blueprint":
        check_version(data["version"], BLUEPRINT_VERSION, "The model")
        spec, classes = InputSpec.from_dict(data["spec"]), tuple(data["classes"])
        unknown = data.get("unknown_below", 0.0), data.get("familiarity", {})
        return cls(data["architecture"], spec, classes, data["settings"], *unknown)
