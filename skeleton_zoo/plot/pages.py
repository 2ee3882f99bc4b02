"""A clip, a dataset or a training run as one HTML page."""

from pathlib import Path

from skeleton_zoo.datasets import Dataset
from skeleton_zoo.datasets.checks import Report, check
from skeleton_zoo.inference.windows import USUAL_FPS
from skeleton_zoo.models.cards import result_lines
from skeleton_zoo.plot import html
from skeleton_zoo.plot.clips import gaps, skeleton
from skeleton_zoo.plot.datasets import class_sizes, clip_lengths, gallery, missing_joints
from skeleton_zoo.plot.playback import clock
from skeleton_zoo.plot.style import counted
from skeleton_zoo.plot.training import confusion, curves
from skeleton_zoo.skeletons import Clip
from skeleton_zoo.training.runs import Run


def clip_page(clip: Clip, *, start: int | None = None, stop: int | None = None) -> str:
    """A clip as the camera saw it and, if it has depth, in 3-D; and its gaps."""
    flat = skeleton(clip, view="camera", start=start, stop=stop)
    sections = [html.plot(flat.update_layout(title_text="As the camera saw it"), play=True)]
    if clip.layout.dims == 3:
        solid = skeleton(clip, start=start, stop=stop)
        sections.append(html.plot(solid.update_layout(title_text="In 3-D", title_subtitle_text="Drag to turn it")))
    present = clip.seen.any(axis=2)
    complete = present.any(axis=0).all() and clip.seen[present].all()
    if not complete:
        sections.append(html.plot(gaps(clip)))
    facts = [
        clip.label and str(clip.label),
        counted(int(clip.seen.any(axis=(1, 2)).sum()), "person", "people"),
        clock(clip.frames / clip.fps) if clip.fps else f"no frame rate, so played at {USUAL_FPS:g} fps",
        "no joint is missing" if complete else "some joints are missing: see the map below",
    ]
    return html.document(Path(clip.source or "Clip").name, " · ".join(filter(None, facts)), sections)


def dataset_page(dataset: Dataset, report: Report | None = None) -> str:
    """What will hurt training, then an example of each class and what the dataset is made of."""
    report = report or check(dataset)
    findings = [html.finding(each.kind, each.message, each.items) for each in report.findings]
    clean = html.paragraph("Nothing found: no uneven classes, no empty or duplicate clips, no often missing joints.")
    sections = [
        html.words("What will hurt training", findings or [clean]),
        html.plot(gallery(dataset).update_layout(title_text="Examples")),
        html.plot(class_sizes(dataset)),
        html.plot(clip_lengths(report)),
    ]
    if report.missing.any():
        sections.append(html.plot(missing_joints(report, dataset.layout)))
    subjects = {entry.subject for entry in dataset.entries} - {None}
    facts = [counted(len(dataset), "clip"), counted(len(dataset.classes), "class", "classes")]
    facts += [counted(len(subjects), "subject")] if subjects else []
    return html.document(dataset.name, " · ".join(facts), sections)


def run_page(run: Run) -> str:
    """A run's results, curves, confusion matrix and settings, as far as it has come."""
    recipe, done = run.settings["recipe"], len(run.history["loss"])
    unfinished = f"This run has not finished: it has saved {done} of {counted(recipe['epochs'], 'epoch')}."
    lines = result_lines(run.card) if run.card else [unfinished]
    sections = [html.words("Result", map(html.paragraph, lines))]
    if done:
        sections.append(html.plot(curves(run)))
    if run.evaluation:
        sections.append(html.plot(confusion(run.evaluation)))
        rows = run.evaluation.predictions
        wrong = [f"{true}, taken for {said}: {Path(clip).name}" for clip, true, said in rows if true != said]
        sections += [html.words("Mistakes", [html.bullets(wrong)])] if wrong else []
    settings = run.settings | recipe
    plain = {name.replace("_", " "): value for name, value in settings.items() if isinstance(value, str | int | float)}
    plain.pop("version", None)
    return html.document(run.settings["name"], "Training run", [*sections, html.words("Settings", [html.table(plain)])])
