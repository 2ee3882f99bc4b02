"""Deciding whether a path is a recording, a dataset or a training run, and making its page."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from skeleton_zoo import datasets
from skeleton_zoo._util.files import PathLike
from skeleton_zoo.datasets.checks import Finding, check
from skeleton_zoo.datasets.own import own_dataset
from skeleton_zoo.datasets.recordings import LabelledRecording, labelled_recording
from skeleton_zoo.formats.folders.discovery import frame_files
from skeleton_zoo.plot.clip_page import clip_page
from skeleton_zoo.plot.dataset_page import Verdicts, dataset_page, is_one_folder
from skeleton_zoo.plot.html import Page
from skeleton_zoo.plot.run_page import run_page
from skeleton_zoo.skeletons import Clip
from skeleton_zoo.training import runs

LEFT_OUT = "left out"
_WHOLE = slice(None)
_FOR_DATASETS = {"subject", "folders", "rows"}


@dataclass(frozen=True)
class Shown:
    """A page and, of a dataset, what is wrong with it and what a model gets wrong."""

    page: Page
    read: Sequence[Clip] = ()
    """The clips from the user's own files."""
    findings: list[Finding] = field(default_factory=list)
    verdicts: Verdicts | None = None


def page_of(
    path: Path,
    reading: Mapping[str, Any],
    *,
    model: Any = None,
    data: PathLike | None = None,
    frames: slice = _WHOLE,
    **timeline_options: Any,
) -> Shown:
    """The page of a file, a folder or a benchmark's name. `reading` holds the options of `from_folder`."""
    is_benchmark = str(path).lower() in datasets.BENCHMARKS and (data is not None or not path.exists())
    if data is not None and not is_benchmark:
        raise ValueError(f"--data says where a benchmark is, and {path} is not the name of one.")
    reading = {name: value for name, value in reading.items() if value is not None}
    reading |= {} if model is None else {"likely": model.spec}
    is_run = not is_benchmark and _is_run(path)
    if not (is_benchmark or is_run) and (recording := _one_recording(path, reading)):
        own = [(span.label, span.start_frame, span.end_frame, span.person) for span in recording.spans]
        page = clip_page(recording.clip, model, labels=own, start=frames.start, stop=frames.stop, **timeline_options)
        return Shown(page, [recording.clip])
    if frames != _WHOLE or timeline_options:
        raise ValueError(f"--start, --stop and a timeline's options are for one clip, and {path} is not one.")
    if is_benchmark:
        return _of_dataset(datasets.load(path, data), path, model)
    if not is_run:
        dataset = own_dataset(path, reading | {"skip_bad": True})
        return replace(_of_dataset(dataset, path, model), read=dataset)
    if model is not None:
        raise ValueError(f"{path} is a training run, whose page has its own model's results; leave out --model.")
    return Shown(run_page(runs.read_run(path)))


def _one_recording(path: Path, reading: Mapping[str, Any]) -> LabelledRecording | None:
    if reading.keys() & _FOR_DATASETS or (path.is_dir() and not frame_files(path, tell=lambda _: None)):
        return None
    return labelled_recording(path, **reading)


def _of_dataset(dataset: datasets.Dataset, path: Path, model: Any) -> Shown:
    def short(words: str) -> str:
        return words.replace(f"{path}{os.sep}", "")

    checked = check(dataset)
    left_out = [Finding(LEFT_OUT, "These are not in the dataset.", tuple(dataset.left_out))] if dataset.left_out else []
    findings = [
        replace(finding, items=tuple(map(short, finding.items)))
        for finding in left_out + checked.findings
        if not (finding.kind == "one class" and is_one_folder(dataset))
    ]
    verdicts = None if model is None else Verdicts.of(model, dataset)
    return Shown(dataset_page(dataset, replace(checked, findings=findings), verdicts, short), (), findings, verdicts)


def _is_run(path: Path) -> bool:
    """A folder of clips may have a settings.json too, but not beside a run's other files or on its own."""
    if not (path / runs.SETTINGS).is_file():
        return False
    others = set(os.listdir(path)) - {runs.SETTINGS}
    return not others or bool(others & {runs.HISTORY, runs.CHECKPOINT, runs.LOGS})
