"""From a benchmark's name to its `Dataset`."""

import os
from contextlib import suppress
from pathlib import Path

from skeleton_zoo._util import files
from skeleton_zoo._util.messages import unknown_name
from skeleton_zoo.datasets.benchmarks.benchmark import Benchmark, Contents
from skeleton_zoo.datasets.benchmarks.registry import BENCHMARKS
from skeleton_zoo.datasets.dataset import Dataset
from skeleton_zoo.datasets.pyskl import from_pyskl, is_pickle
from skeleton_zoo.datasets.storage.archives import NotFoundError


def load(
    name: files.PathLike, root: files.PathLike | None = None, *, download: bool = False, protocol: str | None = None
) -> Dataset:
    """A benchmark by name, or a dataset of the user's own in PYSKL's pickle.

    `root` is the dataset's folder, zip or file; it defaults to `$SKELETON_ZOO_DATA/<name>`, then the user's cache
    folder. `download` fetches a missing dataset where its authors allow that. `protocol` states which split an .npz of
    NTU holds when the file does not show it. For a pickle, give "pyskl" and its path, or its path alone.
    """
    key = os.fspath(name).lower()
    if is_pickle(name) and root is None:
        return from_pyskl(name)
    if key == "pyskl":
        if root is None:
            raise ValueError('A PYSKL dataset needs the path of its pickle: datasets.load("pyskl", path).')
        return from_pyskl(root)
    if key not in BENCHMARKS:
        raise unknown_name("dataset", os.fspath(name), BENCHMARKS)
    benchmark = BENCHMARKS[key]
    if protocol is not None and protocol not in benchmark.protocols:
        raise unknown_name(f"{key} protocol", protocol, benchmark.protocols)
    places = default_places(key) if root is None else [Path(root).expanduser()]
    try:
        found = _read_first(benchmark, places, protocol)
    except FileNotFoundError:
        if not (download and benchmark.downloads):
            raise
        found = _download_and_read(benchmark, places[0])
    return benchmark.dataset_of(found)


def default_places(name: str) -> list[Path]:
    """Where a benchmark is looked for when no path is given, in order."""
    cache = files.home(cache=True) / "datasets" / name
    chosen = os.environ.get("SKELETON_ZOO_DATA")
    return [Path(chosen).expanduser() / name, cache] if chosen else [cache]


def _read_first(benchmark: Benchmark, places: list[Path], protocol: str | None) -> Contents:
    for place in places:
        with suppress(NotFoundError):
            if protocol and benchmark.read_for_protocol:
                return benchmark.read_for_protocol(place, protocol)
            return benchmark.read(place)
    fetch = "pass download=True, or " if benchmark.downloads else ""
    raise FileNotFoundError(f"{benchmark.title} is not in {places[0]}; {fetch}get {benchmark.where} and put it there.")


def _download_and_read(benchmark: Benchmark, place: Path) -> Contents:
    from skeleton_zoo.datasets.storage.downloading import download

    folder = place.parent if place.suffix.lower() == ".zip" else place
    download(benchmark, folder)
    return benchmark.read(folder)
