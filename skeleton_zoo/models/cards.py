"""Model cards: what trained weights learnt from, how, and how well. Needs no Keras."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from skeleton_zoo._util.files import write_text
from skeleton_zoo._util.versioned import read_record, write_record
from skeleton_zoo.models.recipe import OPTIMIZERS

CARD_VERSION = 1
_KEYS = ("name", "architecture", "parameters", "classes", "data", "protocol", "training", "results", "comparable")


def write_card(weights: Path, card: Mapping[str, Any]) -> None:
    """Store a card beside its weights, as JSON and as Markdown."""
    write_record(weights.with_suffix(".json"), card)
    write_text(weights.with_suffix(".md"), markdown(card))


def read_card(path: Path) -> dict[str, Any]:
    return read_record(path, "a model card", CARD_VERSION, (*_KEYS, "accuracy"))


def card_beside(weights: Path) -> dict[str, Any] | None:
    """The card of a weights file, if it has one."""
    path = weights.with_suffix(".json")
    return read_card(path) if path.is_file() else None


def is_partial(card: Mapping[str, Any]) -> bool:
    """Whether the weights come from only a part of a benchmark."""
    return not card["comparable"] and card["data"]["complete_clips"] is not None


def result_lines(card: Mapping[str, Any]) -> list[str]:
    """The card's figures, and what limits them, as plain sentences."""
    if not (protocol := card["protocol"]):
        return ["No accuracy was measured: the data has no test side, so every clip was used for training."]
    lines = []
    for name, result in card["results"].items():
        where = f"on {protocol['tested']}" if name == protocol["name"] else f"without copies of training clips ({name})"
        lines.append(f"Accuracy {where}: {result['accuracy']:.1%} ({result['correct']} of {result['clips']} clips).")
    if is_partial(card):
        counts = f"{card['data']['clips']:,} of its {card['data']['complete_clips']:,} clips"
        lines.append(f"Not comparable with published figures: this is a part of the dataset, {counts}.")
    if (folds := protocol["fold"]) > 1:
        lines.append(f"This is one fold of {folds}; `skeleton-zoo evaluate --cross-validate` measures them all.")
    return lines


def markdown(card: Mapping[str, Any]) -> str:
    data, training, protocol = card["data"], card["training"], card["protocol"]
    recipe = dict(training["recipe"])
    augmentation = {key: value for key, value in recipe.pop("augmentation").items() if value}
    optimizer = OPTIMIZERS[recipe.pop("optimizer", "adamw")]
    people, frames, joints, dims = card["input"]["shape"]
    devices = f"{training['devices']} x " * (training["devices"] > 1) + training["device"]
    facts = {
        "Architecture": f"{card['architecture']}, {card['parameters']:,} parameters",
        "Input": f"{card['input']['layout']}; people {people}, frames {frames}, joints {joints}, coordinates {dims}",
        "Data": data["title"] + (f" ({data['credit']})" if data["credit"] else ""),
        "Terms of the data": data["terms"],
        "Clips": f"{data['train_clips']:,} for training, {data['test_clips']:,} for testing",
        "Protocol": protocol and "{name}, fold {fold} of {fold}".format_map(protocol),
        "Tested on": protocol and protocol["tested"],
        "Recipe": f"from scratch, {optimizer} with warm-up and cosine decay; {_listed(recipe)}",
        "Augmentation": _listed(augmentation),
        "Seed": str(training["seed"]),
        "Trained with": f"skeleton_zoo {training['skeleton_zoo']}, {training['backend']} backend, {devices}",
        "Precision": training["precision"],
    }
    method = "The figures are of the last epoch, measured by loading the stored float16 weights in float32."
    parts = [
        f"# {card['name']}",
        "\n".join(f"- {_text(line)}" for line in result_lines(card)),
        protocol and method,
        "\n".join(["| | |", "|---|---|", *(f"| {fact} | {_text(text)} |" for fact, text in facts.items() if text)]),
        data["notes"] and f"## Notes\n\n{data['notes']}",
        f"## Classes\n\n{_text(', '.join(card['classes']))}",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _listed(settings: Mapping[str, Any]) -> str:
    return ", ".join(f"{key.replace('_', ' ')} {value}" for key, value in settings.items())


def _text(text: str) -> str:
    """Users' names of classes and subjects must not become markup."""
    return re.sub(r"([\\<>\[\]|*&])", r"\\\1", " ".join(text.split()))
