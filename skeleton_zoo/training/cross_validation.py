"""Training afresh on every fold of a protocol, with one stored result per seed and fold."""

import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from skeleton_zoo._util.files import PathLike
from skeleton_zoo._util.messages import say
from skeleton_zoo._util.versioned import digest, read_record, write_record
from skeleton_zoo.evaluation.clips import evaluate
from skeleton_zoo.evaluation.scores import Evaluation
from skeleton_zoo.training import hardware
from skeleton_zoo.training.experiments import Experiment, Fold

FOLD_VERSION = 1
RESULTS = "runs/folds"


class CrossValidation:
    """An experiment's folds, numbered from 1, for some seeds.

    Results lie in `results/<name>-<digest of the settings>/`, so those of another recipe, model or copy of the data
    are never taken for these. Any number of processes may fill one folder at once.
    """

    def __init__(
        self,
        experiment: Experiment,
        results: PathLike = RESULTS,
        *,
        seeds: Iterable[int] = (0,),
        folds: Iterable[int] | None = None,
        precision: str = "auto",
    ) -> None:
        if experiment.protocol is None:
            raise ValueError(f"{experiment.dataset.name} has no protocol, so there are no folds to cross-validate.")
        every = range(1, len(experiment.folds) + 1)
        self.experiment, self.protocol, self.precision = experiment, experiment.protocol, precision
        self.seeds, self.folds = sorted(set(seeds)), sorted(set(every if folds is None else folds))
        if not (self.seeds and self.folds and set(self.folds) <= set(every)):
            raise ValueError(f"{experiment.name} needs a seed, and folds from 1 to {len(every)}, not {self.folds}.")
        for seed in self.seeds:
            hardware.check_seed(seed)
        self.settings = experiment.settings | {"precision": precision}
        self.folder = Path(results) / f"{experiment.name}-{digest(self.settings)}"

    def path(self, seed: int, fold: int) -> Path:
        return self.folder / f"seed{seed}-fold{fold}.json"

    def missing(self) -> list[tuple[int, int]]:
        """The (seed, fold) pairs with no stored result."""
        return [(seed, fold) for seed in self.seeds for fold in self.folds if not self.path(seed, fold).exists()]

    def fill(self, *, wait: bool = True) -> None:
        """Train the missing folds. Those that another process is training are left to it, and awaited if `wait`."""
        if not self.missing():
            return
        write_record(self.folder / "settings.json", {"version": FOLD_VERSION, **self.settings})
        trainer = FoldTrainer(self.experiment, self.precision)
        for block in (False, True)[: 1 + wait]:
            for seed, fold in self.missing():
                path = self.path(seed, fold)
                with _claim(path, block) as mine:
                    if mine:
                        record = trainer.run(self.experiment.folds[fold - 1], seed)
                        write_record(path, {"version": FOLD_VERSION, "seed": seed, "fold": fold} | record, indent=None)
                        say(f"{self.experiment.name}, seed {seed}, fold {fold}: done in {record['seconds']:.0f} s.")

    def results(self, protocol: str | None = None) -> "Results":
        """The stored results, on the protocol's test side or on its variant such as cv_unique."""
        protocol, classes = protocol or self.protocol, self.experiment.blueprint.classes
        evaluations: dict[int, dict[int, Evaluation]] = {seed: {} for seed in self.seeds}
        setups = set()
        for seed in self.seeds:
            for fold in self.folds:
                keys = ("tests", "backend", "device", "precision")
                record = read_record(self.path(seed, fold), "a fold's result", FOLD_VERSION, keys)
                evaluations[seed][fold] = Evaluation(classes, **record["tests"][protocol])
                setups.add("{backend} on {device} in {precision}".format_map(record))
        return Results(self.experiment, protocol, evaluations, sorted(setups))

    def run(self) -> list["Results"]:
        """Train what is missing, and return the results on the test side, then on any variant of it."""
        self.fill()
        return [self.results(protocol) for protocol in self.experiment.folds[0].tests]


@dataclass(frozen=True)
class Results:
    """Last-epoch evaluations by seed and fold. A seed's figure pools the test clips of all its folds, as papers do."""

    experiment: Experiment
    protocol: str
    evaluations: Mapping[int, Mapping[int, Evaluation]]
    setups: list[str]

    @property
    def metrics(self) -> tuple[str, ...]:
        """What the papers report for this dataset."""
        return self.experiment.benchmark.metrics if self.experiment.benchmark else ("accuracy",)

    @property
    def folds(self) -> list[int]:
        return list(next(iter(self.evaluations.values())))

    @property
    def comparable(self) -> bool:
        return self.experiment.comparable and len(self.folds) == len(self.experiment.folds)

    @property
    def pooled(self) -> Evaluation:
        """Every prediction of every seed and fold."""
        return Evaluation.joined([each for folds in self.evaluations.values() for each in folds.values()])

    def figure(self, metric: str = "accuracy") -> dict[str, Any]:
        """A metric for each seed, with their mean and, given two seeds or more, their standard deviation."""
        values = [getattr(Evaluation.joined(list(folds.values())), metric) for folds in self.evaluations.values()]
        spread = float(np.std(values, ddof=1)) if len(values) > 1 else None
        return {"mean": float(np.mean(values)), "std": spread, "by_seed": values}

    def to_dict(self) -> dict[str, Any]:
        pooled = self.pooled.to_dict()
        return {
            "name": self.experiment.name,
            "protocol": self.protocol,
            "seeds": list(self.evaluations),
            "folds": self.folds,
            "comparable": self.comparable,
            "trained_with": self.setups,
            "metrics": {metric: self.figure(metric) for metric in self.metrics},
            "accuracy_by_seed_and_fold": [[e.accuracy for e in folds.values()] for folds in self.evaluations.values()],
        } | {key: pooled[key] for key in ("classes", "per_class", "confusion")}


class FoldTrainer:
    """Trains fold after fold from fresh weights, in models that it keeps: compiling can take longer than a fold."""

    def __init__(self, experiment: Experiment, precision: str) -> None:
        self.experiment, self.precision = experiment, precision
        self._by_steps: dict[int, tuple[Any, list[np.ndarray]]] = {}  # The rate's schedule is compiled in.
        self._float32_model: Any = None

    def run(self, fold: Fold, seed: int, callbacks: Sequence[Any] = ()) -> dict[str, Any]:
        """The record of one fold: the hardware, and the true and predicted labels of each test side."""
        used, started = hardware.describe(self.precision), time.monotonic()
        from skeleton_zoo.training import fitting

        name, blueprint, recipe = self.experiment.name, self.experiment.blueprint, self.experiment.recipe
        fresh = fitting.fresh_model(blueprint, seed, used["precision"], name)
        batches = fitting.batches_for(fresh, fold.train, recipe, seed)
        steps = recipe.epochs * batches.steps_per_epoch
        if steps not in self._by_steps:
            fitting.compile_for(fresh, recipe, steps)
            self._by_steps[steps] = fresh, fitting.values(fitting.optimizer_state(fresh))
        model, unused_optimizer = self._by_steps[steps]
        fitting.assign(fitting.state_of(model), fitting.values(fitting.layer_state(fresh)) + unused_optimizer)
        history = fitting.fit(model, batches, recipe.epochs, callbacks=[fitting.RequireFinite(), *callbacks])

        self._float32_model = self._float32_model or fitting.fresh_model(blueprint, seed, "float32", name)
        self._float32_model.set_weights(model.get_weights())
        tests = {protocol: evaluate(self._float32_model, clips) for protocol, clips in fold.tests.items()}
        return used | {
            "seconds": round(time.monotonic() - started, 1),
            "last_loss": history["loss"][-1],
            "tests": {key: {"true": e.true.tolist(), "predicted": e.predicted.tolist()} for key, e in tests.items()},
        }


@contextmanager
def _claim(result: Path, block: bool) -> Iterator[bool]:
    """Whether this process is to make `result`. The system drops the claim of a process that dies."""
    if sys.platform == "win32":  # There, two processes may both train a fold, and one result replaces the other.
        yield not result.exists()
        return
    import fcntl

    lock = result.with_name(f".{result.stem}.lock")
    with lock.open("w") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | (0 if block else fcntl.LOCK_NB))
            claimed = not result.exists()
        except BlockingIOError:
            claimed = False
        yield claimed
        if result.exists():
            lock.unlink(missing_ok=True)
