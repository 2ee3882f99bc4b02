"""Measuring stored weights on the clips that their card says were held out, or on a user's labelled clips."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from skeleton_zoo._util.files import PathLike
from skeleton_zoo._util.messages import say
from skeleton_zoo.datasets.dataset import Dataset
from skeleton_zoo.datasets.own import own_dataset
from skeleton_zoo.evaluation.clips import Evaluation, evaluate
from skeleton_zoo.inference.predictors import predictor
from skeleton_zoo.models import catalog
from skeleton_zoo.models.cards import card_beside
from skeleton_zoo.models.registry import find_preset
from skeleton_zoo.training.experiments import fingerprint, folds_of


def measure(
    model: PathLike,
    data: PathLike | None = None,
    *,
    download: bool = False,
    reading: Mapping[str, Any] | None = None,
    **options: Any,
) -> tuple[dict[str, Evaluation], bool]:
    """Evaluations by what was tested, the main one first; and whether the data is only a part of a benchmark.

    `data` is the benchmark of the model's card, or else a labelled folder or a PYSKL pickle. The other options are
    those of `evaluate`.
    """
    path = catalog.weights_of(str(model)) if catalog.is_name(model) else Path(model)
    if not path.exists():
        raise FileNotFoundError(f"{path} does not exist.")
    card = _card(path, needed=data is None)
    dataset = benchmark = _benchmark(card, data, download)
    if card and dataset:
        protocol = card["protocol"]["name"]
        if fingerprint(dataset) != card["data"]["digest"]:
            say(f"This copy of {dataset.name} is not the one on the model's card, so its figure may differ too.")
    elif data is None:
        raise ValueError(f"{model} has no card that names a benchmark; give labelled clips with --data.")
    else:
        dataset = own_dataset(data, {"likely": predictor(model).spec, **(reading or {})})
        say(dataset[0].convention.describe(dataset.layout))
        protocol = next(iter(dataset.protocols), None)
        if card and not protocol and fingerprint(dataset) == card["data"]["digest"]:
            say(f"{model} was trained on these very clips, so the figure says nothing about new ones.")
    tests = {f"{dataset.name} {name}": test for name, test in folds_of(dataset, protocol)[-1].tests.items()}
    # A card's figure is that of the weights; a user's clips get the file that `predict` would run.
    results = {
        name: evaluate(path if benchmark else model, test, **options)
        for name, test in (tests or {dataset.name: dataset}).items()
    }
    return results, not dataset.complete


def _card(path: Path, *, needed: bool) -> dict[str, Any] | None:
    try:
        return card_beside(path)
    except ValueError:
        if needed or path.suffix == ".npz":
            raise
        return None  # Some other JSON file of the same name lies beside the user's model.


def _benchmark(card: Mapping[str, Any] | None, data: PathLike | None, download: bool) -> Dataset | None:
    if not card or not (preset := find_preset(card["name"])):
        return None
    try:
        return preset.load_dataset(data, download=download)
    except FileNotFoundError:
        if data is None or not Path(data).exists():
            raise
        return None
