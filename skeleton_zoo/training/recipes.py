"""How each architecture is trained. One recipe per family, whatever the dataset."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from skeleton_zoo.datasets.batching.augmentation import USUAL, Augmentation
from skeleton_zoo.models.architectures import ARCHITECTURES
from skeleton_zoo.models.presets import PRESETS


@dataclass(frozen=True)
class Recipe:
    """AdamW with a linear warm-up and cosine decay, on smoothed labels."""

    epochs: int
    learning_rate: float
    augmentation: Augmentation
    batch_size: int = 32
    weight_decay: float = 0.05
    label_smoothing: float = 0.1
    warmup: float = 0.1
    """The share of the steps over which the learning rate rises."""
    balanced: bool = False
    """Whether every class is drawn equally often."""
    always_mirror: bool = False
    """Whether to skip the check that mirroring keeps the classes apart."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


_MIRRORED = replace(USUAL, mirror=0.5)
_MILDER = replace(_MIRRORED, tilt=8, stretch=0.07, limbs=0.06, posture=0.08)
_BY_FAMILY = {
    "stgc": Recipe(160, 3e-3, _MIRRORED, weight_decay=0.3, label_smoothing=0.2),
    "ggcn": Recipe(140, 3e-2, _MILDER, weight_decay=0.1),
    "pocket_gcn": Recipe(160, 8e-3, replace(_MIRRORED, jitter=0.5), weight_decay=0.2),
}
# The general model must cope with any camera, any side and either hand.
_ANY_CAMERA = replace(_MIRRORED, jitter=0.5, yaw=180, stretch=0.07, limbs=0.12, camera=0.55, occlusion=0.25)
_POOLED = {
    "pocket_gcn": Recipe(300, 6e-3, _ANY_CAMERA, batch_size=128, weight_decay=0.1, balanced=True),
    "stgc": replace(_BY_FAMILY["stgc"], epochs=50, batch_size=64),
}
_HAVE_SIDED_CLASSES = ("utd_mhad", "hdm05", "lsc")


def recipe_for(name: str) -> Recipe:
    """The recipe of a preset or an architecture."""
    if not (preset := PRESETS.get(name)):
        return _BY_FAMILY[ARCHITECTURES[name].family]
    recipes = _POOLED if preset.dataset == "everyday" else _BY_FAMILY
    recipe = recipes[ARCHITECTURES[preset.architecture].family]
    return replace(recipe, always_mirror=preset.dataset not in _HAVE_SIDED_CLASSES)


def few_shot_recipe(architecture: str) -> Recipe:
    """The recipe of `finetune`, which counts steps rather than epochs."""
    if architecture != "pocket_gcn":
        return replace(recipe_for(architecture), balanced=True)
    augmentation = replace(_MILDER, jitter=0.5, tilt=15, stretch=0.15)
    return Recipe(1, 1e-2, augmentation, weight_decay=0.3, label_smoothing=0.05, balanced=True)
