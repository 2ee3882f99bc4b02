"""The checkpoints that the toolboxes publish for NTU RGB+D: addresses and accuracies from their model pages."""

import hashlib
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from skeleton_zoo._util.files import home, write_text
from skeleton_zoo._util.messages import say, unknown_name
from skeleton_zoo.models import registry
from skeleton_zoo.models.checkpoints.description import SHORT_STREAMS
from skeleton_zoo.models.families.graph_blocks import NTU_SPLITS, STREAMS

HOST = "https://download.openmmlab.com/mmaction"

# For each stream in turn: the accuracy in %, and the end of the file's name, which is a date and its SHA-256's start.
_MMACTION2 = {
    "stgcn_ntu_cs": "88.11 20221129-850308e1 88.76 20221129-9c8d2970 86.06 20221129-927648ea 85.49 20221129-593162ca",
    "stgcn_ntu_cs_2d": "88.95 20221129-484a394a 91.69 20221129-c4b44488 86.90 20221129-f18eb408 "
    "87.86 20221129-99c60e2d",
    "stgcn_ntu120_cs": "82.15 20221129-0484f579 84.28 20221129-bc007510 78.93 20221129-5d54f525 "
    "80.02 20221129-3cb0e4e1",
    "stgcn_ntu120_cs_2d": "83.19 20221129-612416c6 83.36 20221129-131e63c3 78.87 20221129-7cb38ec2 "
    "79.55 20221129-f5b19892",
    "stgcnpp_ntu_cs": "89.14 20221230-4e455ce3 90.21 20221230-7f356072 86.67 20221230-650de5cc 87.45 20221230-b00440d2",
    "stgcnpp_ntu_cs_2d": "89.29 20221228-86e1e77a 92.30 20221228-cd11a691 87.30 20221228-19a34aba "
    "88.76 20221228-c02a0749",
    "ctrgcn_ntu_cs": "89.0 20230308-950dca0a",
    "ctrgcn_ntu_cs_2d": "89.6 20230308-7aba454e",
}
# For each of NTU_SPLITS: the streams' accuracies in 3-D, then in 2-D. A dash is a file that MMAction2 has, with a hash.
_PYSKL = {
    "stgcn": (
        "- - - - - - - -",
        "95.5 95.0 93.7 92.8 98.0 96.5 95.6 95.4",
        "- - - - - - - -",
        "84.5 85.8 82.7 83.0 84.2 87.7 82.5 83.5",
    ),
    "stgcnpp": (
        "- - - - - - - -",
        "95.6 95.5 94.3 93.8 97.4 97.2 93.4 95.4",
        "83.2 85.6 80.4 81.5 84.4 84.8 76.4 81.1",
        "85.6 87.5 84.3 83.0 88.1 88.5 82.6 84.1",
    ),
    "ctrgcn": (
        "- 90.0 88.0 87.5 - 92.7 89.4 90.3",
        "95.6 95.4 94.4 93.6 96.9 97.6 94.8 95.6",
        "84.0 85.9 81.1 82.2 82.2 84.6 82.3 82.1",
        "85.9 87.4 84.1 83.9 84.5 88.6 85.6 85.6",
    ),
}
_THEIR_SPLITS = ("ntu60_xsub", "ntu60_xview", "ntu120_xsub", "ntu120_xset")


@dataclass(frozen=True)
class Published:
    name: str
    stream: str
    project: str
    address: str
    """Below `HOST`."""
    accuracy: str
    """In %, as the project gives it."""
    sha256: str = ""
    """Its first digits, where the project gives them."""

    @property
    def url(self) -> str:
        return f"{HOST}/{self.address}"

    @property
    def path(self) -> Path:
        """Where it is kept, under its official folder and name."""
        return home(cache=True).joinpath("checkpoints", *self.address.split("/")[-2:])

    @property
    def card(self) -> str:
        preset = registry.find_preset(self.name)
        assert preset
        data = preset.benchmark
        facts = {
            "Architecture": f"{preset.architecture}, on the {self.stream} stream",
            "Input": "2-D COCO joints with scores, from HRNet" if preset.layout else "3-D Kinect joints",
            "Data": f"{data.title} ({data.credit}), protocol {preset.protocol}",
            "Terms of the data": data.terms,
            "Trained by": f"The authors of {self.project}",
            "From": self.url,
        }
        result = f"Accuracy as published by {self.project}, over ten samplings of each clip: {self.accuracy}%."
        table = "\n".join(["| | |", "|---|---|", *(f"| {fact} | {text} |" for fact, text in facts.items())])
        return f"# {self.name}\n\n- {result}\n- skeleton_zoo has not measured it.\n\n{table}\n"

    def download(self) -> None:
        """Fetch the file and write its card beside it. Nothing is kept that fails its checksum or cannot be read."""
        from skeleton_zoo.datasets.storage.downloading import fetch
        from skeleton_zoo.models.checkpoints.torch_file import read_torch

        folder, preset = self.path.parent, registry.find_preset(self.name)
        assert preset
        terms = f"{preset.benchmark.title}, whose terms apply: {preset.benchmark.terms}"
        say(f"Downloading {self.project}'s {self.name} to {folder}. It was trained on {terms}.")
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".download-", dir=folder) as scratch:
            arrived = fetch(self.url, Path(scratch), folder)
            if not hashlib.sha256(arrived.read_bytes()).hexdigest().startswith(self.sha256):
                raise OSError(f"The download of {self.url} does not have the checksum in its name; try again.")
            try:
                read_torch(arrived)
            except ValueError as error:
                raise OSError(f"The download of {self.url} is cut off or is not a checkpoint; try again.") from error
            write_text(self.path.with_suffix(".md"), self.card)
            arrived.replace(self.path)


def _of_mmaction2(name: str, stream: str, accuracy: str, ending: str) -> Published:
    architecture, data, *_ = name.split("_")
    dataset = f"{'ntu60' if data == 'ntu' else data}-xsub-keypoint-{'2d' if name.endswith('2d') else '3d'}"
    config = f"{architecture}_8xb16-{stream.replace('_', '-')}-u100-80e_{dataset}"
    address = f"v1.0/{'projects' if architecture == 'ctrgcn' else 'skeleton'}/{architecture}/{config}/{config}"
    return Published(name, stream, "MMAction2", f"{address}_{ending}.pth", accuracy, ending[-8:])


@cache
def every() -> dict[tuple[str, str], Published]:
    """By preset and stream."""
    found = []
    for name, row in _MMACTION2.items():
        for stream, accuracy, ending in zip(STREAMS, row.split()[::2], row.split()[1::2], strict=False):
            found.append(_of_mmaction2(name, stream, accuracy, ending))
    for architecture, rows in _PYSKL.items():
        prefix = architecture if architecture == "stgcnpp" else f"{architecture}_pyskl"
        for (data, split), theirs, row in zip(NTU_SPLITS, _THEIR_SPLITS, rows, strict=True):
            accuracies = iter(row.split())
            for ending, joints in (("", "3dkp"), ("_2d", "hrnet")):
                for (short, stream), accuracy in zip(SHORT_STREAMS.items(), accuracies, strict=False):
                    address = f"pyskl/ckpt/{architecture}/{prefix}_{theirs}_{joints}/{short}.pth"
                    name = f"{architecture}_{data}_{split}{ending}"
                    found += [Published(name, stream, "PYSKL", address, accuracy)] * (accuracy != "-")
    return {(each.name, each.stream): each for each in found}


def published(name: str, stream: str = "joint") -> Published | None:
    """The official checkpoint of a preset, if there is one."""
    if (name, "joint") in every() and stream not in STREAMS:
        raise unknown_name("stream", stream, STREAMS)
    return every().get((name, stream))
