"""What a parser finds in a file, before anything is decided about its layout."""

from dataclasses import dataclass

import numpy as np


@dataclass
class Poses:
    """`values` is (people, frames, joints, channels), or (people, frames, numbers) where the file does not say more.

    `names` and `channels` (such as "xys") are the file's own, if it has any. `labels` has an entry for each frame, and
    `cuts` lists the frames at which the file starts another take. `tool` wrote it, if its structure tells.
    """

    values: np.ndarray
    names: tuple[str, ...] | None = None
    channels: str | None = None
    fps: float | None = None
    labels: list[str | None] | None = None
    cuts: tuple[int, ...] = ()
    tool: str | None = None

    @classmethod
    def of_nobody(cls) -> "Poses":
        return cls(np.empty((0, 1, 0), np.float32))

    @property
    def form(self) -> tuple[object, ...]:
        """Equal for poses that are to be understood in the same way."""
        return self.values.shape[2:], self.names, self.channels, self.tool

    def has_numbers(self) -> bool:
        """Whether anything is neither zero nor NaN."""
        return bool((np.abs(self.values) > 0).any())
