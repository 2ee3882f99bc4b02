"""Holding clips out in turn, and what their scores say. Needs no Keras."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from skeleton_zoo.datasets.dataset import Dataset

ALWAYS_TRAINS = -1
SHARPNESS = 10.0  # From a regression's scale to that of logits.


def assign_folds(dataset: Dataset, count: int, seed: int) -> tuple[np.ndarray, str]:
    """Each clip's fold, and what is held out: subjects or recordings where every clip has one, otherwise clips.

    Clips whose class would vanish from training without them get `ALWAYS_TRAINS`.
    """
    labels, random = dataset.labels(), np.random.default_rng(seed)
    for kind, field in (("subjects", "subject"), ("recordings", "recording")):
        groups = [getattr(entry, field) for entry in dataset.entries]
        if None not in groups:
            folds = _keep_every_class(_deal_groups(list(map(str, groups)), count), labels)
            if np.mean(folds != ALWAYS_TRAINS) >= 0.5:
                return folds, kind
    folds = np.empty(len(labels), int)
    folds[np.lexsort((random.random(len(labels)), labels))] = np.arange(len(labels)) % count
    return _keep_every_class(folds, labels), "clips"


def _deal_groups(groups: Sequence[str], count: int) -> np.ndarray:
    """Whole groups, largest first, each to the fold that is smallest so far."""
    _, group_of, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    fold_of, filled = np.zeros(len(sizes), int), np.zeros(count, int)
    for group in np.argsort(-sizes, kind="stable"):
        fold_of[group] = filled.argmin()
        filled[fold_of[group]] += sizes[group]
    return fold_of[group_of]


def _keep_every_class(folds: np.ndarray, labels: np.ndarray) -> np.ndarray:
    confined = [label for label in np.unique(labels) if np.ptp(folds[labels == label]) == 0]
    return np.where(np.isin(labels, confined), ALWAYS_TRAINS, folds)


@dataclass(frozen=True)
class HeldOut:
    """What models that never saw them made of the clips. `opinions` are `Readout`'s, as is `closeness`."""

    clips: np.ndarray
    labels: np.ndarray
    folds: np.ndarray
    opinions: np.ndarray
    closeness: np.ndarray
    sizes: np.ndarray
    """How many clips each class has, held out or not."""

    @property
    def classes(self) -> int:
        return len(self.sizes)

    def shares(self, without_fold: int | None = None) -> np.ndarray:
        """Each part's say. One that is blind to these classes, as movement is to held poses, gets little."""
        used = self.folds != without_fold
        right = self._winners(self.opinions[used]) == self.labels[used, None]
        skill = np.maximum((right.sum(axis=0) + 1) / (used.sum() + 1) - 1 / self.classes, 0.01) ** 2
        return skill / skill.sum()

    @property
    def share_trained(self) -> float:
        """The share of its class's clips that the model which judged a clip had learnt from, on average."""
        alike = (self.folds * self.classes + self.labels).astype(int)
        return float(1 - np.mean(np.bincount(alike)[alike] / self.sizes[self.labels]))

    def predicted(self) -> np.ndarray:
        return self._winners(self._joint_opinions())

    def likeness(self) -> np.ndarray:
        """What the `Familiarity` layer calls so."""
        return self._joint_opinions().max(axis=1) + self.closeness

    def _joint_opinions(self) -> np.ndarray:
        """Each fold gets shares from the other folds, so nothing is chosen on the clips that it is tested on."""
        shares = {fold: self.shares(without_fold=fold) for fold in set(self.folds)}
        joint = [shares[fold] @ each for fold, each in zip(self.folds, self.opinions, strict=True)]
        return np.reshape(joint, (-1, self.opinions.shape[2]))

    def _winners(self, opinions: np.ndarray) -> np.ndarray:
        """The best class, where outputs past the classes are their mirror images."""
        scores = np.exp(SHARPNESS * (opinions - opinions.max(axis=-1, keepdims=True)))
        images = scores.shape[-1] // self.classes
        return scores.reshape(*scores.shape[:-1], images, self.classes).sum(axis=-2).argmax(axis=-1)
