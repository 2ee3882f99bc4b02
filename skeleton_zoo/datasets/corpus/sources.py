"""Each set of the corpus: who made it, on what terms, and where to get it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from skeleton_zoo.datasets import protocols
from skeleton_zoo.datasets.dataset import Dataset, Entry, Protocol
from skeleton_zoo.skeletons.layout import IMAGE_AXES, SENSOR_AXES, WORLD_AXES

FALLVISION = tuple(f"{scene}_{kind}" for scene in "BCS" for kind in "DMN")
"""The groups of `fall_videos` that come from FallVision: its bed, chair and standing scenes."""
_UNSTATED = "no terms stated; cite its authors"


@dataclass(frozen=True, kw_only=True, eq=False)
class Source:
    """One set. `commercial` says of a clip whether the terms allow commercial use."""

    name: str
    title: str
    credit: str
    terms: str
    where: str
    axes: tuple[str, ...]
    commercial: Callable[[Entry], bool] = field(default=lambda entry: False, repr=False)
    splitters: Mapping[str, Protocol] = field(default_factory=dict, repr=False)


def commercial_part(dataset: Dataset) -> Dataset:
    """The clips of a set from `load` whose terms allow commercial use."""
    allowed = CORPUS[dataset.name].commercial
    return dataset.subset(index for index, entry in enumerate(dataset.entries) if allowed(entry))


_SOURCES = (
    Source(
        name="cmu",
        title="CMU Graphics Lab Motion Capture Database",
        credit="mocap.cs.cmu.edu, funded by NSF EIA-0196217; exercises marked by Fox et al. 2014",
        terms="may be used in commercial products, but not resold",
        where="the ASF and AMC files from mocap.cs.cmu.edu",
        axes=WORLD_AXES,
        commercial=lambda entry: True,
    ),
    Source(
        name="ui_prmd",
        title="UI-PRMD",
        credit="Vakanski et al. 2018",
        terms="PDDL 1.0",
        where="its segmented Vicon positions, from the University of Idaho or github.com/niemasd/UI-PRMD-Analysis",
        axes=WORLD_AXES,
        commercial=lambda entry: True,
        splitters={"cs": protocols.odd_subjects_train},
    ),
    Source(
        name="quaternius",
        title="Universal Animation Library",
        credit="Quaternius",
        terms="CC0",
        where="its glTF file, from github.com/J-Ponzo/gltf-universal-animation-library",
        axes=WORLD_AXES,
        commercial=lambda entry: True,
    ),
    Source(
        name="fall_videos",
        title="Fall Video Dataset",
        credit="compiled by payutch on Kaggle, largely from FallVision, doi:10.7910/DVN/75QPKK",
        terms="CC0 for the compilation and FallVision, unknown for its other parts",
        where="the keypoint tables of Kaggle's payutch/fall-video-dataset, or github.com/monjar/Fall-detection-study",
        axes=IMAGE_AXES,
        commercial=lambda entry: entry.tags["group"] in FALLVISION,
    ),
    Source(
        name="penn_action",
        title="Penn Action",
        credit="Zhang, Zhu and Derpanis 2013",
        terms=_UNSTATED,
        where="its labels/*.mat, from its authors or github.com/samaonline/Hierarchical-Model-for-Long-term-Video-Prediction",  # noqa: E501
        axes=IMAGE_AXES,
        splitters={"official": protocols.train_where(lambda entry: entry.tags["official_train"])},
    ),
    Source(
        name="cad60",
        title="Cornell CAD-60",
        credit="Sung et al. 2011",
        terms=_UNSTATED,
        where="its skeleton files, from Cornell or github.com/Mabdou11/Activity-Recognition-skeleton-datasets",
        axes=SENSOR_AXES,
        splitters={"cs": protocols.train_where(lambda entry: entry.subject in ("p1", "p2"))},
    ),
    Source(
        name="repcount",
        title="RepCount, half of its test videos",
        credit="Hu et al. 2022; MediaPipe poses by Chen et al. 2023",
        terms=_UNSTATED,
        where="RepCount's test videos from its authors, through MediaPipe",
        axes=IMAGE_AXES,
    ),
    Source(
        name="sfinge3d",
        title="SFINGE 3D",
        credit="Caputo et al.",
        terms=_UNSTATED,
        where="the Dictionary folder of github.com/SFINGE3D/DatasetV1",
        axes=("right", "up", "away"),
    ),
)
CORPUS = {source.name: source for source in _SOURCES}
