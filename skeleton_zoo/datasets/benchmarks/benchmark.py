"""What the package knows about a public benchmark before it sees any data."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from skeleton_zoo._util.files import PathLike
from skeleton_zoo.datasets.dataset import Dataset, Entry, Protocol
from skeleton_zoo.skeletons import Clip, Layout

RESEARCH_USE = "for research use; cite its authors"


@dataclass(frozen=True)
class Contents:
    """What a reader found. `splitters` stand in for the benchmark's own where this copy cannot support them all."""

    clips: Sequence[Clip]
    entries: Sequence[Entry]
    splitters: Mapping[str, Protocol] | None = None

    @classmethod
    def of(cls, clips: Iterable[Clip], tags: Iterable[Mapping[str, Any]] | None = None) -> "Contents":
        """Clips that are in memory, with each one's tags."""
        held = list(clips)
        tagged = zip(held, [{}] * len(held) if tags is None else tags, strict=True)
        return cls(held, [Entry(str(clip.label), clip.subject, clip.recording, tag) for clip, tag in tagged])


@dataclass(frozen=True, kw_only=True, eq=False)
class Benchmark:
    """One public dataset.

    `classes` is None where they come from the data, and `clips` counts the usable clips of the complete set. `where`
    says what to get and from whom; `downloads` are the addresses that `download=True` fetches. Where a file may hold a
    single split, `read_for_protocol` takes the user's word for which. `notes` go on model cards.
    `sided` says that some classes differ by left and right, so training must not simply mirror them. `metrics` are what
    papers report, and `named_by_protocol` gives each protocol presets of its own.
    """

    name: str
    title: str
    credit: str
    terms: str = RESEARCH_USE
    where: str
    downloads: tuple[str, ...] = ()
    notes: str = ""
    layout: Layout
    people: int = 1
    classes: tuple[str, ...] | None
    clips: int
    sided: bool = False
    metrics: tuple[str, ...] = ("accuracy",)
    named_by_protocol: bool = False
    splitters: Mapping[str, Protocol] = field(repr=False)
    read: Callable[[Any], Contents] = field(repr=False)
    read_for_protocol: Callable[[Path, str], Contents] | None = field(default=None, repr=False)

    @property
    def protocols(self) -> tuple[str, ...]:
        """The names of its protocols, the default first."""
        return tuple(self.splitters)

    def load(self, root: PathLike | None = None) -> Dataset:
        """For a pooled set, whose reader finds its own files if it is given no folder."""
        return self.dataset_of(self.read(None if root is None else Path(root).expanduser()))

    def dataset_of(self, found: Contents) -> Dataset:
        """What `read` found, as a dataset that knows whether it is the whole benchmark."""
        return Dataset(
            found.clips,
            name=self.name,
            classes=self.classes,
            entries=found.entries,
            protocols=found.splitters or self.splitters,
            complete=len(found.clips) >= self.clips,
        )


def names(text: str) -> tuple[str, ...]:
    """Class names from a list with commas."""
    return tuple(" ".join(name.split()) for name in text.split(","))
