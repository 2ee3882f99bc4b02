"""How a network is trained, as data. Each family has one recipe, whatever the dataset."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from skeleton_zoo.datasets.batching.augmentation import USUAL, Augmentation

MIRRORED = replace(USUAL, mirror=0.5)
MILDER = replace(MIRRORED, tilt=8, stretch=0.07, limbs=0.06, posture=0.08)
OPTIMIZERS = {"adamw": "AdamW", "sgd": "SGD (Nesterov momentum 0.9)"}


@dataclass(frozen=True)
class Recipe:
    """An optimiser with a linear warm-up and cosine decay, on smoothed labels."""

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
    optimizer: str = "adamw"

    def __post_init__(self) -> None:
        if self.optimizer not in OPTIMIZERS:
            raise ValueError(f"The optimizer is {' or '.join(OPTIMIZERS)}, not {self.optimizer!r}.")
        if min(self.epochs, self.batch_size) < 1:
            raise ValueError(f"Cannot train for {self.epochs} epochs in batches of {self.batch_size}.")

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
