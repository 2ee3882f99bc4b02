"""Cross-validate whatever is missing, and rewrite the accuracy tables in docs/results.md.

Every fold is stored as it ends, so the script can be stopped and run again. All the tables take hours on a CPU.
"""

import argparse
import multiprocessing
import os
import re
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from skeleton_zoo._util.files import write_text
from skeleton_zoo._util.messages import say
from skeleton_zoo.evaluation.reports import percent
from skeleton_zoo.models.registry import find_preset, presets
from skeleton_zoo.training.cross_validation import RESULTS, CrossValidation
from skeleton_zoo.training.experiments import experiment_for
from skeleton_zoo.training.hardware import PRECISIONS

ROOT = Path(__file__).resolve().parents[1]
NOT_MEASURED = "not measured"

# Li et al. 2018, Table 1, and Gao et al. 2018, Tables III and IV.
STGC_PAPER = {
    "stgc_no_l": {"florence": 98.14},
    "stgc_l": {"florence": 98.60},
    "stgc_indep": {"florence": 98.14},
    "stgc": {"florence": 97.67},
    "deep_stgc_indep": {"florence": 98.60},
    "deep_stgc": {"florence": 99.07},
}
GGCN_PAPER = {
    "ggcn_bone": {"florence": 95.5, "utkinect": 96.9},
    "ggcn_intra": {"florence": 95.6, "utkinect": 97.4},
    "ggcn": {"florence": 98.4, "utkinect": 98.5},
}


@dataclass(frozen=True)
class Cell:
    """A measured accuracy. `variant` is another test side of the same models."""

    preset: str
    seeds: int
    variant: str | None = None


def paper_figure(architecture, data):
    return (
        f"{STGC_PAPER[architecture][data]:.2f}" if architecture in STGC_PAPER else str(GGCN_PAPER[architecture][data])
    )


def papers():
    pairs = [("stgc", "florence"), ("deep_stgc", "florence"), ("ggcn", "florence"), ("ggcn", "utkinect")]
    rows = [
        [
            f"`{model}`",
            find_preset(f"{model}_{data}").benchmark.title,
            Cell(f"{model}_{data}", 3),
            paper_figure(model, data),
        ]
        for model, data in pairs
    ]
    return [[["model", "dataset, leave one subject out", "ours", "paper"], *rows]]


def ablation(paper, titles):
    header = ["model", *(f"{title}, {whose}" for title in titles.values() for whose in ("ours", "paper"))]
    rows = [
        [f"`{model}`", *(each for data in titles for each in (Cell(f"{model}_{data}", 1), paper_figure(model, data)))]
        for model in paper
    ]
    return [header, *rows]


def stgc_ablation():
    return [ablation(STGC_PAPER, {"florence": "Florence"})]


def ggcn_ablation():
    return [ablation(GGCN_PAPER, {"florence": "Florence", "utkinect": "UTKinect"})]


def pocket():
    rows = [["dataset", "protocol", "`pocket_gcn`"]]
    for data in ("florence", "utkinect", "msr_action3d", "utd_mhad", "nucla", "kard", "sbu"):
        preset = find_preset(f"pocket_gcn_{data}")
        if data == "nucla":
            title = f"{preset.benchmark.title}, without the copied test clips"
            rows.append([title, "`cv_unique`", Cell(preset.name, 3, variant="cv_unique")])
        rows.append([preset.benchmark.title, f"`{preset.protocol}`", Cell(preset.name, 3)])
    return [rows]


TABLES = {table.__name__: table for table in (papers, stgc_ablation, ggcn_ablation, pocket)}


def cells_of(rows):
    return [cell for row in rows for cell in row if isinstance(cell, Cell)]


@cache
def dataset_of(name, protocol):
    preset = next(preset for preset in presets() if (preset.dataset, preset.protocol) == (name, protocol))
    try:
        return preset.load_dataset()
    except FileNotFoundError as error:
        say(str(error))
        return None


def validation_of(cell, arguments):
    """The cross-validation behind a cell, or None where its dataset is not at hand."""
    preset = find_preset(cell.preset)
    if (dataset := dataset_of(preset.dataset, preset.protocol)) is None:
        return None
    changes = {"epochs": arguments.epochs} if arguments.epochs else {}
    experiment = experiment_for(cell.preset, dataset, changes=changes)
    return CrossValidation(experiment, arguments.results, seeds=range(cell.seeds), precision=arguments.precision)


def fill(cell, arguments, wait):
    try:
        validation_of(cell, arguments).fill(wait=wait)
    except ValueError as error:  # One model that diverges should not cost the others.
        say(str(error))


def fill_all(cells, arguments):
    jobs = {}
    for cell in sorted(cells, key=lambda cell: -cell.seeds):  # Tables share folds; the most seeds cover the rest.
        if (validation := validation_of(cell, arguments)) and (missing := len(validation.missing())):
            jobs.setdefault(validation.folder, (cell, missing))
    say(f"{sum(missing for _, missing in jobs.values())} folds to train.")
    if arguments.jobs == 1:
        for cell, _ in jobs.values():
            fill(cell, arguments, wait=True)
        return
    # A process keeps to one model, which it compiles once. Idle ones then join in on the models with many folds left.
    turns = [cell for turn in range(arguments.jobs) for cell, missing in jobs.values() if missing > 4 * turn]
    with tempfile.TemporaryDirectory() as compiled:
        os.environ.setdefault("JAX_COMPILATION_CACHE_DIR", compiled)
        with ProcessPoolExecutor(arguments.jobs, multiprocessing.get_context("spawn")) as pool:
            list(pool.map(fill, turns, [arguments] * len(turns), [False] * len(turns)))


def measured(cells, arguments):
    """The results of each cell that has every fold of every seed."""
    validations = {cell: validation_of(cell, arguments) for cell in cells}
    return {cell: each.results(cell.variant) for cell, each in validations.items() if each and not each.missing()}


def render(rows, results):
    def text(cell):
        if not isinstance(cell, Cell):
            return cell
        if cell not in results:
            return NOT_MEASURED
        return percent(results[cell].figure()) + " †" * (not results[cell].comparable)

    header, *body = ("| " + " | ".join(map(text, row)) + " |" for row in rows)
    own = [results[cell] for cell in cells_of(rows) if cell in results]
    seeds = cells_of(rows)[0].seeds
    notes = ["Accuracy in % at the last epoch, " + (f"mean ± s.d. of {seeds} seeds." if seeds > 1 else "one seed.")]
    if own:
        notes.append(f"Trained with {'; '.join(sorted({setup for each in own for setup in each.setups}))}.")
    for part in {each.experiment.dataset.name: each.experiment for each in own if not each.comparable}.values():
        counts = f"{len(part.dataset):,} of {part.benchmark.clips:,} clips"
        notes.append(f"† A part of {part.benchmark.title} ({counts}), so not comparable with published figures.")
    return "\n".join([header, "|" + "---|" * len(rows[0]), *body, "", "\n".join(notes)])


def rewrite(page, name, table):
    text = page.read_text(encoding="utf-8") if page.exists() else ""
    start, end = f"<!-- table:{name} -->", "<!-- /table -->"
    between = rf"{start}(?:(?!<!-- table:).)*?{end}"
    text, found = re.subn(between, lambda _: f"{start}\n{table}\n{end}", text, flags=re.DOTALL)
    write_text(page, text) if found else say(f"{page} has no {start} ... {end}, so that table was only printed.")


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES), help="default: all")
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="processes that train at once")
    parser.add_argument("--results", type=Path, default=ROOT / RESULTS, metavar="DIR", help=f"default: {RESULTS}")
    parser.add_argument("--render-only", action="store_true", help="train nothing, and use the folds that are there")
    parser.add_argument("--precision", choices=PRECISIONS, default="auto")
    parser.add_argument("--epochs", type=int, metavar="N", help="for a trial: prints the tables, and leaves the page")
    parser.add_argument("--page", type=Path, default=ROOT / "docs" / "results.md", metavar="FILE")
    arguments = parser.parse_args(argv)
    tables = {name: TABLES[name]() for name in arguments.tables}
    cells = [cell for parts in tables.values() for rows in parts for cell in cells_of(rows)]
    if not arguments.render_only:
        fill_all(cells, arguments)
    results = measured(cells, arguments)
    for name, parts in tables.items():
        table = "\n\n".join(render(rows, results) for rows in parts)
        print(f"### {name}\n\n{table}\n")
        if not arguments.epochs and any(cell in results for rows in parts for cell in cells_of(rows)):
            rewrite(arguments.page, name, table)
    return int(not arguments.render_only and any(cell not in results for cell in cells))


if __name__ == "__main__":
    sys.exit(main())
