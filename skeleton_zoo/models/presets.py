"""Named models, as data: an architecture, the dataset and protocol it is trained on, and what differs there."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from skeleton_zoo import datasets
from skeleton_zoo._util.files import PathLike
from skeleton_zoo.datasets.benchmarks.benchmark import Benchmark
from skeleton_zoo.datasets.benchmarks.registry import BENCHMARKS
from skeleton_zoo.datasets.dataset import Dataset
from skeleton_zoo.datasets.everyday import EVERYDAY, load_everyday
from skeleton_zoo.models.architectures import ARCHITECTURES


@dataclass(frozen=True)
class Preset:
    name: str
    architecture: str
    dataset: str
    protocol: str
    options: Mapping[str, Any] = field(default_factory=dict)
    """Settings of the architecture, and fields of the input spec."""
    filters: str | None = None
    """The preset whose weights stand in, less the head, while this one has none."""
    layout: str | None = None
    """The model's layout, where it is not the dataset's."""

    @property
    def benchmark(self) -> Benchmark:
        """What is known of the dataset without loading it: its credit, terms, classes and size."""
        return EVERYDAY if self.dataset == EVERYDAY.name else BENCHMARKS[self.dataset]

    def load_dataset(self, root: PathLike | None = None, *, download: bool = False) -> Dataset:
        if self.dataset == EVERYDAY.name:
            return load_everyday(root)
        # Naming the preset states the protocol of a file that does not show it; one that shows another is refused.
        return datasets.load(self.dataset, root, download=download, protocol=self.protocol)


def _to(joint: str, *parts: str) -> list[list[str]]:
    return [[f"{side}_{part}", joint] for part in parts for side in ("left", "right")]


_NTU_PAIRS = [[f"left_{part}", f"right_{part}"] for part in ("hand", "hand_tip", "thumb", "wrist", "elbow")]
_NTU_EDGES = {"strong_edges": _NTU_PAIRS, "weak_edges": _to("head", "hand")}

# GGCN's edges and frame counts are from its section V-C. HDM05's actors face any direction.
_OPTIONS: dict[tuple[str, str], dict[str, Any]] = {
    ("stgc", "ntu"): {"view": "body"},
    ("stgc", "ntu120"): {"view": "body"},
    ("ggcn", "hdm05"): {"view": "facing"},
    ("ggcn", "ntu"): _NTU_EDGES,
    ("ggcn", "ntu120"): _NTU_EDGES,
    ("ggcn", "florence"): {"strong_edges": _to("neck", "wrist") + _to("head", "wrist")},
    ("ggcn", "utkinect"): {"strong_edges": _to("head", "hand", "wrist"), "frames": 64},
    ("ggcn", "sysu"): {"strong_edges": []},
}
_NAMED_BY_PROTOCOL = ("ntu", "ntu120", "hdm05", "lsc")


def _benchmark_presets() -> Iterator[Preset]:
    for architecture, design in ARCHITECTURES.items():
        for dataset, benchmark in BENCHMARKS.items():
            options = _OPTIONS.get((design.family, dataset), {})
            filters = "deep_stgc_pooled" if architecture == "deep_stgc" and dataset.startswith("ntu") else None
            by_protocol = dataset in _NAMED_BY_PROTOCOL
            for protocol in benchmark.protocols if by_protocol else benchmark.protocols[:1]:
                name = f"{architecture}_{dataset}" + f"_{protocol}" * by_protocol
                yield Preset(name, architecture, dataset, protocol, options, filters)


_GENERAL = {
    "depth_optional": True,
    "members": ["graph"],
    "graph_width": 16,
    "widths": [160, 160, 192, 224],
    "dropout": 0.3,
}
_POOLED = (
    Preset("pocket_gcn_general", "pocket_gcn", "everyday", "people", _GENERAL),
    Preset("pocket_gcn_general_without_kard", "pocket_gcn", "everyday", "without_kard", _GENERAL),
    Preset("deep_stgc_pooled", "deep_stgc", "everyday", "people", _OPTIONS["stgc", "ntu"], layout="kinect25"),
)
PRESETS = {preset.name: preset for preset in (*_benchmark_presets(), *_POOLED)}
