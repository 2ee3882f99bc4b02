"""Benchmarks and users' folders as sequences of labelled clips."""

from typing import TYPE_CHECKING

from skeleton_zoo._util.lazy import lazy_names
from skeleton_zoo.datasets.dataset import Dataset

if TYPE_CHECKING:
    from skeleton_zoo.datasets.benchmarks.loading import load
    from skeleton_zoo.datasets.benchmarks.registry import BENCHMARKS
    from skeleton_zoo.datasets.folder import from_folder
    from skeleton_zoo.datasets.pyskl import from_pyskl

__all__ = ["BENCHMARKS", "Dataset", "from_folder", "from_pyskl", "load"]
__getattr__ = lazy_names(
    __name__,
    {"BENCHMARKS": "benchmarks.registry", "from_folder": "folder", "from_pyskl": "pyskl", "load": "benchmarks.loading"},
)
