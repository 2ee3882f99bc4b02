"""Benchmarks and the corpus pooled into the set that the general model is trained on."""

from skeleton_zoo.datasets.general.pooling import GENERAL, load_general

__all__ = ["GENERAL", "load_general"]
