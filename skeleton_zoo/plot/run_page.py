"""A training run as a page."""

from pathlib import Path

from skeleton_zoo.models.cards import result_lines
from skeleton_zoo.plot import html
from skeleton_zoo.plot.style import counted
from skeleton_zoo.plot.training import confusion, curves
from skeleton_zoo.training.runs import Run


def run_page(run: Run) -> html.Page:
    """A run's results, curves, confusion matrix and settings, as far as it has come."""
    recipe, done = run.settings["recipe"], len(run.history["loss"])
    unfinished = f"This run has not finished: it has saved {done} of {counted(recipe['epochs'], 'epoch')}."
    lines = result_lines(run.card) if run.card else [unfinished]
    sections = [html.words("Result", map(html.paragraph, lines))]
    if done:
        sections.append(html.plot(curves(run)))
    if run.evaluation:
        matrix = confusion(run.evaluation)
        sections.append(html.plot(matrix, narrowest=matrix.layout.height - 120))
        rows = run.evaluation.predictions
        wrong = [f"{true}, taken for {said}: {Path(clip).name}" for clip, true, said in rows if true != said]
        sections += [html.words("Mistakes", [html.bullets(wrong)])] if wrong else []
    settings = run.settings | recipe
    plain = {name.replace("_", " "): value for name, value in settings.items() if isinstance(value, str | int | float)}
    plain.pop("version", None)
    return html.Page(run.settings["name"], "Training run", [*sections, html.words("Settings", [html.table(plain)])])
