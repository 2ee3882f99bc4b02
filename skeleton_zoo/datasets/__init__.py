"""Benchmarks and users' folders as sequences of labelled clips."""

from typing import TYPE_CHECKING, Any

from skeleton_zoo.datasets.benchmarks.loading import load
from skeleton_zoo.datasets.benchmarks.registry import BENCHMARKS
from skeleton_zoo.datasets.dataset import Dataset
from skeleton_zoo.datasets.pyskl import from_pyskl

if TYPE_CHECKING:
    from skeleton_zoo.datasets.folder import from_folder

__all__ = ["BENCHMARKS", "Dataset", "from_folder", "from_pyskl", "load"]


def __getattr__(name: str) -> Any:
    if name != "from_folder":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from skeleton_zoo.datasets.folder import from_folder  # It brings in every file format.

    return from_folder
