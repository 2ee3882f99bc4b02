"""NTU RGB+D 60 and 120, from the official .skeleton files, PYSKL's pickle or CTR-GCN's .npz."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from skeleton_zoo._util.messages import progress, say
from skeleton_zoo.datasets import protocols, pyskl
from skeleton_zoo.datasets.benchmarks import ctr_gcn
from skeleton_zoo.datasets.benchmarks.benchmark import Benchmark, Contents
from skeleton_zoo.datasets.benchmarks.ntu_classes import CLASSES
from skeleton_zoo.datasets.dataset import Entry, Protocol
from skeleton_zoo.datasets.storage import archives, cache
from skeleton_zoo.skeletons import LAYOUTS
from skeleton_zoo.skeletons.people import most_active

FPS = 30
_NAME = r"s\d{3}c\d{3}p\d{3}r\d{3}a\d{3}"  # Setup, camera, performer, replication, action.
_TRAINING_PERFORMERS = {1, 2, 4, 5, 8, 9, *range(13, 20), 25, 27, 28, 31, 34, 35, 38}
_TRAINING_PERFORMERS |= {45, 46, 47, 49, 50, *range(52, 60), 70, 74, 78, *range(80, 87), 89, *range(91, 96)}
_TRAINING_PERFORMERS |= {97, 98, 100, 103}
_SPLITTERS = {
    "cs": protocols.train_where(lambda entry: entry.subject in _TRAINING_PERFORMERS),
    "cv": protocols.train_where(lambda entry: entry.tags["camera"] != 1),
    "cset": protocols.train_where(lambda entry: entry.tags["setup"] % 2 == 0),
}
_LONG_NAMES = {"cs": "sub(?:jects?)?", "cv": "views?", "cset": "set(?:ups?)?"}


@dataclass(frozen=True)
class _Edition:
    """NTU with 60 or 120 `actions`. `sizes` has each protocol's official (train, test) clip counts."""

    name: str
    actions: int
    sizes: Mapping[str, tuple[int, int]]

    def read(self, root: Path, protocol: str | None = None) -> Contents:
        found = archives.find(root, rf"({_NAME})\.skeleton|(?=[^./])([^/]+\.(?:pkl|pickle|npz))", unique=False)
        skeletons = archives.without_copies(file for file in found if file.fields[0])
        if skeletons:
            left_out = _left_out(root)
            files = [file for file in skeletons if self._wants(file.fields[0], left_out)]
            if not files:
                raise archives.NotFoundError(root)
            return _named_clips(cache.cached(self.name, files, lambda: _parsed(files)), root)
        file = self._choose(found, root, protocol)
        if str(file).lower().endswith(".npz"):
            return self._one_split(file, protocol)
        left_out = _left_out(root)
        return _named_clips(
            cache.cached(self.name, [file], lambda: self._pickled(file, left_out), sorted(left_out)), root
        )

    def _wants(self, name: str, left_out: set[str]) -> bool:
        return 1 <= int(name[-3:]) <= self.actions and name not in left_out

    def _choose(self, files: list[archives.File], root: Path, protocol: str | None) -> archives.File:
        """The one pickle or .npz to read, going by the names that PYSKL and CTR-GCN give them."""
        for fits in (
            lambda name: "ntu" in name,
            lambda name: ("120" in name) == (self.actions == 120),
            lambda name: not re.search("hrnet|2d", name),
            lambda name: not name.endswith(".npz"),
        ):
            files = [file for file in files if fits(file.fields[1])] or files
        files = [file for file in files if protocol and _protocol_named(file) == protocol] or files
        if len({(file.fields, file.size, _protocol_named(file)) for file in files}) > 1:
            raise ValueError(f"{root} holds both {files[0]} and {files[-1]}; give the path of the one to read.")
        return files[0]

    def _pickled(self, file: archives.File, left_out: set[str]) -> Iterator[cache.Record]:
        for points, note in pyskl.records(file):
            name = re.search(_NAME, note["name"].lower())
            if not name:
                raise ValueError(
                    f"{file} is not NTU: {note['name']!r} is not one of its names; read it with datasets.from_pyskl."
                )
            if self._wants(name[0], left_out):
                if len(points) > 2:
                    points = most_active(np.where(points[..., :2].any(axis=-1, keepdims=True), points, np.nan), 2)
                yield points, {"source": note["source"], "name": name[0], "scored": note["scored"]}

    def _one_split(self, file: archives.File, stated: str | None) -> Contents:
        store = cache.cached(self.name, [file], lambda: ctr_gcn.records(file, self.actions))
        entries = [Entry(CLASSES[note["action"] - 1], tags={"train": note["train"]}) for note in store.notes]
        held = self._protocol_held(file, entries, stated)
        reason = f"{file} holds one split, and neither its sizes nor its name show which; state it with protocol="
        splitters: dict[str, Protocol] = {}
        if held:
            splitters[held] = protocols.train_where(lambda entry: entry.tags["train"])
        for other in [name for name in self.sizes if name != held]:
            splitters[other] = protocols.refused(
                f"{file} holds only the {held} split, and no ids from which to make {other}."
                if held
                else f"{reason}{other!r}, or end the file's name in _{other}.npz."
            )
        return Contents(cache.StoredClips(store, entries, LAYOUTS["kinect25"], FPS), entries, splitters)

    def _protocol_held(self, file: archives.File, entries: Sequence[Entry], stated: str | None) -> str | None:
        """Sizes outrank the file's name, and neither may contradict what the user states."""
        train = sum(entry.tags["train"] for entry in entries)
        by_size = [
            protocol
            for protocol, (official_train, official_test) in self.sizes.items()
            # Within 1%, as exports differ in which damaged samples they leave out.
            if abs(train / official_train - 1) < 0.01 and abs((len(entries) - train) / official_test - 1) < 0.01
        ]
        if not by_size and len(entries) >= sum(self.sizes["cs"]):
            raise ValueError(
                f"{file} has {train:,} training and {len(entries) - train:,} test clips, "
                f"which is the whole of {self.name} but none of its official splits."
            )
        shown = by_size[0] if by_size else _protocol_named(file)
        if shown and stated and shown != stated:
            raise ValueError(
                f"{file} holds the {shown} split, as its {'sizes show' if by_size else 'name says'}, not {stated}."
            )
        if shown and shown not in self.sizes:
            raise ValueError(f"{file} is named for the {shown} split, which {self.name} does not have.")
        if stated and not shown:
            say(f"Taking {file} for the {stated} split, as asked: neither its sizes nor its name show which it holds.")
        return shown or stated


def _parsed(files: Sequence[archives.File]) -> Iterator[cache.Record]:
    from skeleton_zoo.formats.parsers.ntu_skeleton import parse_skeleton

    for file, data in progress(archives.contents(files), "Parsing NTU, once", total=len(files), unit="file"):
        yield parse_skeleton(data, str(file)), {"source": str(file), "name": file.fields[0]}


def _protocol_named(file: archives.File) -> str | None:
    """The protocol in a file's name or else, if it is spelt out there, in its folder's: "cv" could be any folder."""
    path = Path(str(file).lower())
    for name, is_file in ((path.name, True), (path.parent.name, False)):
        named = [
            short
            for short, long in _LONG_NAMES.items()
            if re.search(rf"(?:(?<![a-z])|ntu)(?:(?:cross|x|c)[-_ ]?{long}{f'|{short}' * is_file})(?![a-z])", name)
        ]
        if named:
            return named[0] if len(named) == 1 else None
    return None


def _left_out(root: Path) -> set[str]:
    """The samples on the authors' lists of missing or incomplete skeletons, if those lie with the data."""
    lists = archives.find_beside(root, r"([^/.]*missing_skeletons)\.txt")
    return {name for _, data in archives.contents(lists) for name in re.findall(_NAME, data.decode("latin-1").lower())}


def _named_clips(store: cache.Store, root: Path) -> Contents:
    if not store.notes:
        raise ValueError(f"{root} has no clip of this dataset with anybody in it.")
    names = [note["name"] for note in store.notes]
    entries = [
        Entry(CLASSES[int(name[17:]) - 1], int(name[9:12]), tags={"setup": int(name[1:4]), "camera": int(name[5:8])})
        for name in names
    ]
    return Contents(cache.StoredClips(store, entries, pyskl.layout_of(store, root), FPS), entries)


def _benchmark(edition: _Edition, title: str, credit: str, zips: str) -> Benchmark:
    return Benchmark(
        name=edition.name,
        title=title,
        credit=credit,
        terms="for academic research only, under the ROSE Lab's signed agreement",
        where=f"{zips} from rose1.ntu.edu.sg/dataset/actionRecognition (or PYSKL's pickle, or CTR-GCN's .npz)",
        layout=LAYOUTS["kinect25"],
        people=2,
        classes=CLASSES[: edition.actions],
        clips=sum(edition.sizes["cs"]),
        named_by_protocol=True,
        splitters={protocol: _SPLITTERS[protocol] for protocol in edition.sizes},
        read=edition.read,
        read_for_protocol=edition.read,
    )


NTU = _benchmark(
    _Edition("ntu", 60, {"cs": (40_091, 16_487), "cv": (37_646, 18_932)}),
    "NTU RGB+D",
    "Shahroudy et al. 2016",
    "nturgbd_skeletons_s001_to_s017.zip",
)
NTU120 = _benchmark(
    _Edition("ntu120", 120, {"cs": (63_026, 50_919), "cset": (54_468, 59_477)}),
    "NTU RGB+D 120",
    "Liu et al. 2019",
    "both nturgbd_skeletons zips",
)
