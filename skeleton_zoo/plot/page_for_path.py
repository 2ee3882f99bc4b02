"""Deciding whether a path is a clip, a dataset or a training run, and making its page."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from skeleton_zoo import datasets
from skeleton_zoo._util.files import PathLike
from skeleton_zoo.datasets.checks import Finding, check
from skeleton_zoo.datasets.own import own_dataset
from skeleton_zoo.datasets.pyskl import is_pickle
from skeleton_zoo.formats import read
from skeleton_zoo.formats.folders.discovery import frame_files
from skeleton_zoo.plot.pages import clip_page, dataset_page, run_page
from skeleton_zoo.training import runs

LEFT_OUT = "left out"
_WHOLE = slice(None)


def page_of(
    path: Path, *, data: PathLike | None = None, frames: slice = _WHOLE, **reading: Any
) -> tuple[str, list[Finding]]:
    """The page of a file, a folder or a benchmark's name, and what is wrong with it if it is a dataset."""
    is_benchmark = str(path).lower() in datasets.BENCHMARKS and (data is not None or not path.exists())
    if data is not None and not is_benchmark:
        raise ValueError(f"--data says where a benchmark is, and {path} is not the name of one.")
    is_collection = is_benchmark or is_pickle(path) or _is_run(path)
    if not is_collection and (not path.is_dir() or frame_files(path, tell=lambda _: None)):
        return clip_page(read(path, **reading), start=frames.start, stop=frames.stop), []
    if frames != _WHOLE:
        raise ValueError(f"--start and --stop choose frames of one clip, and {path} is not one.")
    if not is_benchmark and _is_run(path):
        return run_page(runs.read_run(path)), []
    dataset = datasets.load(path, data) if is_benchmark else own_dataset(path, reading)
    report = check(dataset)
    left_out = [Finding(LEFT_OUT, "These are not in the dataset.", tuple(dataset.left_out))] if dataset.left_out else []
    findings = [
        replace(finding, items=tuple(item.replace(f"{path}{os.sep}", "") for item in finding.items))
        for finding in left_out + report.findings
    ]
    return dataset_page(dataset, replace(report, findings=findings)), findings


def _is_run(path: Path) -> bool:
    """A folder of clips may have a settings.json too, but not beside a run's other files or on its own."""
    if not (path / runs.SETTINGS).is_file():
        return False
    others = set(os.listdir(path)) - {runs.SETTINGS}
    return not others or bool(others & {runs.HISTORY, runs.CHECKPOINT, runs.LOGS})
