"""HDM05's cut motion-capture clips: HDM_actor_class_take_120.amc, with one HDM_actor.asf skeleton per actor."""

import re
from pathlib import Path

from skeleton_zoo._util.messages import progress
from skeleton_zoo.datasets import protocols
from skeleton_zoo.datasets.benchmarks.benchmark import Benchmark, Contents
from skeleton_zoo.datasets.storage import archives
from skeleton_zoo.skeletons import LAYOUTS


def read(root: Path) -> Contents:
    from skeleton_zoo.formats.parsers.amc import parse_amc
    from skeleton_zoo.formats.parsers.asf import parse_asf

    files = archives.find(root, r"HDM_([a-z]{2})_([a-z][^/]*)_(\d+)_120\.amc")
    skeleton_files = archives.contents(archives.find_beside(root, r"HDM_([a-z]{2})\.asf"))
    skeletons = {file.fields[0]: parse_asf(data, str(file)) for file, data in skeleton_files}
    # Classes are named from the file's own capitals, and once, however a file system has spelt the others.
    labels: dict[str, str] = {}
    clips = []
    for file, data in progress(archives.contents(files), "Reading HDM05", total=len(files), unit="clip"):
        actor, action, _ = file.fields
        if actor not in skeletons:
            raise FileNotFoundError(f"{file} holds only joint angles; put its skeleton, HDM_{actor}.asf, in {root}.")
        clip = parse_amc(data, skeletons[actor], str(file))
        if clip.layout != HDM05.layout:
            raise ValueError(f"{file} has a skeleton of other bones than HDM05's 31.")
        clip.label = labels.setdefault(action, _in_words("_".join(Path(str(file)).stem.split("_")[2:-2])))
        clip.subject = actor
        clips.append(clip)
    return Contents.of(clips, ({"name": "_".join(file.fields)} for file in files))


def _in_words(name: str) -> str:
    """kickLFront1Reps as "kick l front 1 reps"."""
    return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]|\d+", name)).lower()


HDM05 = Benchmark(
    name="hdm05",
    title="HDM05",
    credit="Müller et al. 2007",
    terms="CC BY-SA 3.0",
    where="HDM05_cut_amc.zip from resources.mpi-inf.mpg.de/HDM05",
    layout=LAYOUTS["hdm31"],
    classes=None,
    clips=2337,
    sided=True,
    named_by_protocol=True,
    splitters={
        "cs": protocols.train_where(lambda entry: entry.subject in ("bd", "mm")),
        "random": protocols.random_halves(10, lambda entry: entry.tags["name"]),
    },
    read=read,
)
