"""A sequence of labelled clips, with its classes and its train/test protocols."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, overload

import numpy as np

from skeleton_zoo._util.messages import say, unknown_name
from skeleton_zoo.skeletons import Clip, Layout


@dataclass(frozen=True)
class Entry:
    """What is known about a clip without loading its points. `tags` holds a camera, a setup or the like."""

    label: str
    subject: str | int | None = None
    recording: str | None = None
    tags: Mapping[str, Any] = field(default_factory=dict)


FoldIndices = tuple[Sequence[int], Sequence[int]]
Protocol = Callable[[Sequence[Entry]], Iterable[FoldIndices]]


class Dataset(Sequence[Clip]):
    """Labelled clips of one layout.

    `clips` may load lazily, in which case `entries` describes them. `protocols` maps names to functions that give
    (train, test) indices; the first is the default. `complete` is false for a part of a benchmark.
    `left_out` has the reader's sentences about files and runs that did not become clips.
    """

    def __init__(
        self,
        clips: Sequence[Clip],
        *,
        name: str = "clips",
        classes: Sequence[str] | None = None,
        entries: Sequence[Entry] | None = None,
        protocols: Mapping[str, Protocol] | None = None,
        complete: bool = True,
        left_out: Iterable[str] = (),
    ) -> None:
        if not len(clips):
            raise ValueError(f"The dataset {name!r} has no clips.")
        self.name, self.complete, self.protocols = name, complete, dict(protocols or {})
        self.left_out = list(left_out)
        self.entries = list(map(_entry_of, clips) if entries is None else entries)
        self.classes = list(sorted({entry.label for entry in self.entries}) if classes is None else classes)
        self.layout: Layout = clips[0].layout
        self._clips = clips
        self._indices = list(range(len(clips)))

    def __len__(self) -> int:
        return len(self._indices)

    @overload
    def __getitem__(self, index: int) -> Clip: ...
    @overload
    def __getitem__(self, index: slice) -> "Dataset": ...
    def __getitem__(self, index: int | slice) -> "Clip | Dataset":
        if isinstance(index, slice):
            return self.subset(range(len(self))[index])
        return self._clips[self._indices[index]]

    def __iter__(self) -> Iterator[Clip]:
        return (self._clips[index] for index in self._indices)

    def subset(self, indices: Iterable[int]) -> "Dataset":
        """The clips at `indices`, with the same classes. No points are copied."""
        chosen = list(indices)
        part = object.__new__(type(self))
        vars(part).update(vars(self))
        part.entries = [self.entries[index] for index in chosen]
        part._indices = [self._indices[index] for index in chosen]
        return part

    def labels(self, classes: Sequence[str] | None = None) -> np.ndarray:
        """Each clip's position in `classes`, which defaults to the dataset's own."""
        position = {name: index for index, name in enumerate(self.classes if classes is None else classes)}
        if foreign := sorted({entry.label for entry in self.entries} - position.keys()):
            raise ValueError(f"The model has no class {foreign[0]!r}; load it with classes=dataset.classes.")
        return np.array([position[entry.label] for entry in self.entries], np.int32)

    def split(self, test: float = 0.2, *, seed: int = 0) -> tuple["Dataset", "Dataset"]:
        """(train, test), with about that share of each class tested. It says what it kept together.

        Each subject, or failing that each recording, stays on one side, and every class keeps clips to train on.
        """
        if not 0 < test < 1:
            raise ValueError(f"test is the share of clips to test on, between 0 and 1, not {test}.")
        kind, groups = _groups(self.entries)
        counts = np.zeros((groups.max() + 1, len(self.classes)))
        np.add.at(counts, (groups, self.labels()), 1)
        sizes, tested, chosen = counts.sum(axis=0), np.zeros(len(self.classes)), list[int]()
        for group in np.random.RandomState(seed).permutation(len(counts)):  # This generator's stream is frozen.
            more = tested + counts[group]
            nearer = np.abs(more - test * sizes).sum() < np.abs(tested - test * sizes).sum()
            if (nearer or not chosen) and (more < sizes)[sizes > 0].all():
                tested = more
                chosen.append(group)
        if not chosen:
            raise ValueError(f"{self.name!r} has too few {kind} to keep every class in training; use subset().")
        if kind != "subjects":
            say(f"{self.name!r} was split by {kind}, as it does not name two people: one may be on both sides.")
        held = np.isin(groups, chosen)
        return self.subset(np.flatnonzero(~held)), self.subset(np.flatnonzero(held))

    def splits(self, protocol: str | None = None) -> list[tuple["Dataset", "Dataset"]]:
        """A (train, test) pair for each fold of a protocol."""
        if not self.protocols:
            raise ValueError(f"The dataset {self.name!r} has no protocol; divide it with split().")
        protocol = protocol or next(iter(self.protocols))
        if protocol not in self.protocols:
            raise unknown_name(f"{self.name} protocol", protocol, self.protocols)
        folds = [(self.subset(train), self.subset(test)) for train, test in self.protocols[protocol](self.entries)]
        if not folds or not all(len(side) for fold in folds for side in fold):
            raise ValueError(f"This copy of {self.name} has no clips for one side of the {protocol!r} protocol.")
        return folds

    def pipeline(self, model: Any, *, training: bool, batch_size: int = 32, seed: int = 0) -> Any:
        """A `tf.data.Dataset` of (batch, integer labels): shuffled and augmented anew each epoch if `training`."""
        from skeleton_zoo.datasets.batching.pipeline import pipeline

        return pipeline(self, model, training=training, batch_size=batch_size, seed=seed)

    def __repr__(self) -> str:
        return f"Dataset({self.name!r}, {len(self)} clips, {len(self.classes)} classes, {self.layout.name})"

    def _repr_mimebundle_(self, **_: Any) -> Any:
        from skeleton_zoo.plot.notebook import dataset_bundle

        return dataset_bundle(self)


def as_dataset(clips: Iterable[Clip]) -> Dataset:
    """A dataset as it is, or labelled clips as one."""
    return clips if isinstance(clips, Dataset) else Dataset(list(clips))


def _groups(entries: Sequence[Entry]) -> tuple[str, np.ndarray]:
    """What must not be on both sides of a split, and each clip's number among those."""
    by_subject = len({entry.subject for entry in entries} - {None}) > 1
    subject_of = {entry.recording: entry.subject for entry in entries if by_subject and entry.subject is not None}
    subject_of.pop(None, None)
    keys = []
    for index, entry in enumerate(entries):
        subject = subject_of.get(entry.recording) if entry.subject is None or not by_subject else entry.subject
        keys.append(f"subject {subject}" if subject is not None else entry.recording or f"clip {index}")
    kind = "subjects" if by_subject else "recordings" if any(entry.recording for entry in entries) else "clips"
    return kind, np.unique(keys, return_inverse=True)[1]


def _entry_of(clip: Clip) -> Entry:
    if not isinstance(clip, Clip):
        raise ValueError(f"Expected labelled clips, not {type(clip).__name__}; datasets.from_folder reads a folder.")
    if clip.label is None:
        raise ValueError(f"{clip.name} has no label.")
    return Entry(str(clip.label), clip.subject, clip.recording)
