"""What a parser finds in a file, before anything is decided about its layout."""

from dataclasses import dataclass, replace

import numpy as np


@dataclass(frozen=True)
class Take:
    """One of several clips that a file holds. `split` is the file's own word for it, such as "train"."""

    start: int
    stop: int
    name: str | None = None
    subject: str | None = None
    split: str | None = None


@dataclass
class Poses:
    """`values` is (people, frames, joints, channels), or (people, frames, numbers) where the file does not say more.

    The rest is what the file itself says, if anything. `labels`, `images`, `numbers` and `times` have an entry for
    each frame.
    """

    values: np.ndarray
    names: tuple[str, ...] | None = None
    channels: str | None = None  # Such as "xys".
    fps: float | None = None
    labels: list[str | None] | None = None
    takes: tuple[Take, ...] = ()  # Laid end to end along the frames.
    tool: str | None = None  # What wrote it, if its structure tells.
    person_labels: list[list[str | None]] | None = None  # Only where people in one frame have different labels.
    person_ids: list[str] | None = None  # Only where each keeps one slot.
    sequence: bool | None = None  # Whether the frames are known to follow one another, or known not to.
    images: list[str | None] | None = None
    numbers: np.ndarray | None = None
    times: np.ndarray | None = None  # Seconds.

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

    def within(self, take: Take) -> "Poses":
        """One of the takes."""
        frames, each_frame = slice(take.start, take.stop), ("labels", "images", "numbers", "times")
        parts = {name: own[frames] for name in each_frame if (own := getattr(self, name)) is not None}
        people = self.person_labels and [labels[frames] for labels in self.person_labels]
        return replace(self, values=self.values[:, frames], takes=(), person_labels=people, **parts)
