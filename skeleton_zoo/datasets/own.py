"""A user's own data, whichever form it has."""

from collections.abc import Mapping
from typing import Any

from skeleton_zoo._util.files import PathLike
from skeleton_zoo.datasets.dataset import Dataset
from skeleton_zoo.datasets.pyskl import from_pyskl, is_pickle


def own_dataset(path: PathLike, reading: Mapping[str, Any]) -> Dataset:
    """A PYSKL pickle, or a folder of labelled clips. `reading` holds the options of `from_folder`."""
    if is_pickle(path):
        return from_pyskl(path, layout=reading.get("layout"), fps=reading.get("fps"))
    from skeleton_zoo.datasets.folder import from_folder  # It brings in every file format.

    return from_folder(path, **reading)
