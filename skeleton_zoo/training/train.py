"""`train`: from a preset's name to stored weights with their card."""

import shutil
from collections.abc import Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from skeleton_zoo._util.files import MODEL_BYTES, PathLike, atomic, check_writable
from skeleton_zoo._util.messages import say
from skeleton_zoo._util.versioned import digest, write_record
from skeleton_zoo.datasets.dataset import Dataset
from skeleton_zoo.evaluation.clips import evaluate
from skeleton_zoo.models import cards, catalog
from skeleton_zoo.models.loading import load
from skeleton_zoo.models.weights import write_weights
from skeleton_zoo.training import hardware, runs
from skeleton_zoo.training.cluster import Cluster, join_cluster
from skeleton_zoo.training.experiments import Experiment, experiment_for, stored_name
from skeleton_zoo.training.provenance import card_for

if TYPE_CHECKING:
    from skeleton_zoo.layers import ActionModel

_CALIBRATION = "calibration"  # The protocol whose test clips set the threshold of `unknown`.


@dataclass(frozen=True)
class Trained:
    """`model` is as training left it. On several machines, only the first process has the files and the `card`."""

    model: "ActionModel"
    weights: Path
    run: Path
    card: dict[str, Any] | None


def train(
    name: str,
    data: PathLike | Dataset | None = None,
    *,
    download: bool = False,
    run: PathLike | None = None,
    output: PathLike | None = None,
    seed: int = 0,
    precision: str = "auto",
    overwrite: bool = False,
    checkpoint_seconds: float = 30,
    changes: Mapping[str, Any] | None = None,
    reading: Mapping[str, Any] | None = None,
) -> Trained:
    """Train a preset from scratch on the last fold of its protocol, or an architecture on your own `data`.

    The run is kept in `run` (default runs/<name>) and resumes from there. The weights and their card go to `output`,
    by default where `load` looks first. `changes`, such as {"epochs": 5}, are to the recipe or the model.
    """
    hardware.check_seed(seed)
    stored_as, cluster = stored_name(name, data), join_cluster()
    folder = Path("runs", stored_as) if run is None else Path(run)
    weights = (catalog.user_weights() if output is None else Path(output)) / f"{stored_as}.npz"

    def refuse_to_replace() -> None:
        if not overwrite:
            runs.refuse_finished(folder)
        if not overwrite and weights.exists():
            raise FileExistsError(f"{weights} exists already; give another --output, or --overwrite to replace it.")
        if weights.parent.is_file():
            raise NotADirectoryError(f"{weights.parent} is a file, but --output takes a folder.")

    def check_outputs() -> None:
        refuse_to_replace()
        for path in (weights, folder / runs.WEIGHTS):
            check_writable(path, MODEL_BYTES)

    cluster.by_leader(check_outputs)
    experiment = experiment_for(name, data, download=download, changes=changes, reading=reading)
    folds, used = len(experiment.folds), hardware.describe(precision)
    settings = experiment.settings | {"fold": folds, "seed": seed, "processes": cluster.processes}
    settings |= {"backend": used["backend"], "precision": used["precision"]}
    cluster.require_same(digest(settings | {"contents": None}))  # Machines may round the same files differently.
    with cluster.data_parallel(experiment.recipe.batch_size) as devices:
        model = _fit(experiment, settings, folder, cluster, overwrite, checkpoint_seconds)
    if not cluster.leads:
        return Trained(model, weights, folder, None)

    write_weights(model, folder / runs.WEIGHTS)
    with hardware.precision_scope("float32"):
        stored = load(folder / runs.WEIGHTS)
        if _CALIBRATION in experiment.dataset.protocols:
            from skeleton_zoo.training.calibration import calibrated

            [(_, held_out)] = experiment.dataset.splits(_CALIBRATION)
            model = calibrated(stored, experiment.folds[-1].train, held_out, experiment.recipe, seed)
            write_weights(model, folder / runs.WEIGHTS)
            stored = load(folder / runs.WEIGHTS)
    results = {protocol: evaluate(stored, test) for protocol, test in experiment.folds[-1].tests.items()}
    card = card_for(experiment, results, used | {"devices": devices, "seed": seed}, stored.count_params())
    if experiment.protocol:
        write_record(folder / runs.EVALUATION, results[experiment.protocol].to_dict(), indent=None)
    refuse_to_replace()  # Another run may have got there meanwhile.
    _publish(folder / runs.WEIGHTS, weights, card)
    write_record(folder / runs.CARD, card)
    return Trained(model, weights, folder, card)


def _fit(
    experiment: Experiment,
    settings: Mapping[str, Any],
    folder: Path,
    cluster: Cluster,
    overwrite: bool,
    checkpoint_seconds: float,
) -> "ActionModel":
    from skeleton_zoo.training import fitting
    from skeleton_zoo.training.checkpoints import Recorder, resume

    recipe, seed = experiment.recipe, settings["seed"]
    model = fitting.fresh_model(experiment.blueprint, seed, settings["precision"], experiment.name)
    batches = fitting.batches_for(model, experiment.folds[-1].train, recipe, seed)
    fitting.compile_for(model, recipe, recipe.epochs * batches.steps_per_epoch)
    cluster.by_leader(lambda: runs.open_run(folder, settings, overwrite=overwrite))
    history = resume(model, folder, cluster)
    done = int(cluster.share(np.int32(len(history))))
    if done:
        say(f"Resuming {folder} after epoch {done} of {recipe.epochs}.")
    with ExitStack() as stack:
        callbacks = [fitting.RequireFinite()]
        if cluster.leads:
            callbacks.append(stack.enter_context(closing(Recorder(folder, history, checkpoint_seconds))))
        if done < recipe.epochs:
            shard = (cluster.process, cluster.processes)
            fitting.fit(model, batches, recipe.epochs, initial_epoch=done, callbacks=callbacks, shard=shard)
    return model


def _publish(source: Path, weights: Path, card: Mapping[str, Any]) -> None:
    with atomic(weights) as scratch:
        shutil.copyfile(source, scratch)
        for suffix in (".tflite", ".json", ".md"):  # They describe the weights that are being replaced.
            weights.with_suffix(suffix).unlink(missing_ok=True)
    cards.write_card(weights, card)
