"""Public sets beyond the benchmarks, which the general model and the few-shot encoder learn from."""

from skeleton_zoo.datasets.corpus.packed import load, pack
from skeleton_zoo.datasets.corpus.sources import CORPUS, FALLVISION, Source, commercial_part

__all__ = ["CORPUS", "FALLVISION", "Source", "commercial_part", "load", "pack"]
