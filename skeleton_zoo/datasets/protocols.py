"""Ways to divide a dataset's entries into (train, test) folds."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from skeleton_zoo.datasets.dataset import Entry, FoldIndices, Protocol


def divide(entries: Sequence[Entry], trains: Callable[[Entry], bool]) -> FoldIndices:
    """One fold, which trains on the entries that `trains` accepts and tests on the rest."""
    chosen = list(map(trains, entries))
    return [i for i, train in enumerate(chosen) if train], [i for i, train in enumerate(chosen) if not train]


def train_where(trains: Callable[[Entry], bool]) -> Protocol:
    """The protocol of one such fold."""
    return lambda entries: [divide(entries, trains)]


def leave_each_out(entries: Sequence[Entry], group: Callable[[Entry], Any]) -> Iterator[FoldIndices]:
    """A fold that tests each group, in the groups' order."""
    for tested in sorted(set(map(group, entries))):
        yield divide(entries, lambda entry: group(entry) != tested)  # noqa: B023  (Called at once.)


def leave_one_subject_out(entries: Sequence[Entry]) -> Iterator[FoldIndices]:
    return leave_each_out(entries, lambda entry: entry.subject)


def odd_subjects_train(entries: Sequence[Entry]) -> list[FoldIndices]:
    return [divide(entries, lambda entry: int(entry.subject or 0) % 2 == 1)]


def random_half(names: Iterable[Any], seed: int) -> set[Any]:
    """Half of `names`, rounded up. A hash draws them, so no library's version and no order of files can change it."""
    drawn = sorted(set(names), key=lambda name: hashlib.sha256(f"{seed}:{name}".encode()).digest())
    return set(drawn[: (len(drawn) + 1) // 2])


def random_halves(count: int, unit: Callable[[Entry], Any], *, per_class: bool = False) -> Protocol:
    """`count` folds that each train on a random half of the units (clips or subjects), of each class if `per_class`."""

    def folds(entries: Sequence[Entry]) -> Iterator[FoldIndices]:
        pools = defaultdict(list)
        for entry in entries:
            pools[entry.label if per_class else None].append(unit(entry))
        for seed in range(count):
            training = set().union(*(random_half(pool, seed) for pool in pools.values()))
            yield divide(entries, lambda entry: unit(entry) in training)  # noqa: B023  (Called at once.)

    return folds


def refused(reason: str) -> Protocol:
    """A protocol that the copy at hand cannot support."""

    def refuse(entries: Sequence[Entry]) -> list[FoldIndices]:
        raise ValueError(reason)

    return refuse
