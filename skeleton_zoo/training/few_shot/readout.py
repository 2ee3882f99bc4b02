"""Heads in closed form. Fitting one takes milliseconds, so every clip can be held out in turn. Needs no Keras."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from skeleton_zoo.training.few_shot.examples import DECOY, Examples

_SHRINKAGE = 0.2  # Times the mean variance of a part's features.
_MOST_COMPARED = 1100  # Features.
_MOST_PROTOTYPE_VALUES = 120_000  # Bytes in an int8 file.


@dataclass(frozen=True)
class Readout:
    """A ridge regression from each part of the features to the outputs, and some taught clips to compare with.

    A regression gives about 1 for a clip's own output, and about 0 for the others and for decoys.
    """

    parts: Sequence[slice]
    kernel: np.ndarray
    biases: np.ndarray
    centre: np.ndarray
    scale: np.ndarray
    prototypes: np.ndarray

    @classmethod
    def fit(cls, examples: Examples, parts: Sequence[slice], outputs: int) -> "Readout":
        features, is_decoy = examples.features, examples.targets == DECOY
        # Holding a person out leaves the classes uneven, which would count against the very classes being tested.
        counts = np.bincount(examples.targets[~is_decoy], minlength=outputs)
        weights = np.where(is_decoy, 1, counts[counts > 0].mean() / np.maximum(counts[examples.targets], 1))
        weights = (weights / weights.sum()).astype(np.float32)[:, None]
        wanted = (examples.targets[:, None] == np.arange(outputs)) * weights
        kernel, biases = np.zeros((features.shape[1], outputs), np.float32), []
        for part in parts:
            mean = weights[:, 0] @ features[:, part]
            centred = features[:, part] - mean
            scaled = centred * np.sqrt(weights)
            covariance = scaled.T @ scaled
            covariance[np.diag_indices(len(mean))] += _SHRINKAGE * covariance.diagonal().mean() + 1e-8
            kernel[part] = cho_solve(cho_factor(covariance, check_finite=False), centred.T @ wanted, check_finite=False)
            biases.append(wanted.sum(axis=0) - mean @ kernel[part])
        compared = features[:, -min(_MOST_COMPARED, features.shape[1] - parts[0].start) :]
        prototypes, spread = _prototypes(compared[~is_decoy], examples.targets[~is_decoy], examples.clips[~is_decoy])
        centre, scale = compared[is_decoy].mean(axis=0), 1 / np.sqrt(spread + spread.mean() + 1e-8)
        return cls(parts, kernel, np.array(biases), centre, scale, _unit((prototypes - centre) * scale).T)

    def opinions(self, features: np.ndarray) -> np.ndarray:
        """Each part's regression, (clips, parts, outputs)."""
        return np.stack([features[:, part] @ self.kernel[part] for part in self.parts], axis=1) + self.biases

    def closeness(self, features: np.ndarray) -> np.ndarray:
        """Each clip's cosine to the nearest prototype."""
        return (_unit((features[:, -len(self.centre) :] - self.centre) * self.scale) @ self.prototypes).max(axis=1)

    def combined(self, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The kernel and the bias of the parts' regressions, added up in these shares."""
        kernel = self.kernel.copy()
        for part, share in zip(self.parts, shares, strict=True):
            kernel[part] *= share
        return kernel, shares @ self.biases


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.sqrt(np.square(rows).sum(axis=1, keepdims=True) + 1e-9)


def _prototypes(features: np.ndarray, targets: np.ndarray, clips: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean of each clip's copies or, where clips are many, of similar ones; and the variances about it."""
    each = max(_MOST_PROTOTYPE_VALUES // features.shape[1] // len(np.unique(targets)), 1)
    prototypes, squares = [], np.zeros(features.shape[1], np.float32)
    for target in np.unique(targets):
        rows, (_, group) = features[targets == target], np.unique(clips[targets == target], return_inverse=True)
        means = _means(rows, group)
        if len(means) > each:
            starts = means[np.linspace(0, len(means) - 1, each).astype(int)]
            for _ in range(3):  # k-means.
                nearest = (means @ starts.T - np.square(starts).sum(axis=1) / 2).argmax(axis=1)
                nearest = np.unique(nearest, return_inverse=True)[1]
                starts = _means(means, nearest)
            means, group = starts, nearest[group]
        prototypes.append(means)
        squares += np.square(rows - means[group]).sum(axis=0)
    return np.concatenate(prototypes), squares / len(features)


def _means(rows: np.ndarray, group: np.ndarray) -> np.ndarray:
    members = (group == np.arange(group.max() + 1)[:, None]).astype(np.float32)
    return members @ rows / members.sum(axis=1, keepdims=True)
