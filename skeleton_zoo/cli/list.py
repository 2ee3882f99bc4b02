"""skeleton-zoo list"""

import argparse
import json
import textwrap
from collections import defaultdict
from fnmatch import fnmatchcase
from typing import Any

from skeleton_zoo._util.messages import unknown_name
from skeleton_zoo.evaluation.reports import columns
from skeleton_zoo.models import catalog
from skeleton_zoo.models.cards import card_beside, is_partial
from skeleton_zoo.models.checkpoints.published import published
from skeleton_zoo.models.registry import ARCHITECTURES, find_preset


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pattern", nargs="?", default="*", help="a part of a name, or a wildcard such as 'ggcn_*'")
    parser.add_argument("--json", action="store_true", help="print a JSON array with an object for each model")


def run(arguments: argparse.Namespace) -> None:
    pattern = arguments.pattern.lower()
    pattern = pattern if set(pattern) & set("*?[") else f"*{pattern}*"
    every = sorted({*catalog.list_models(), *(path.stem for path in catalog.user_weights().glob("[!.]*.npz"))})
    models = [_describe(name) for name in every if fnmatchcase(name, pattern)]
    if not models:
        raise unknown_name("model", arguments.pattern, every)
    models.sort(key=lambda model: model["weights"] is None)
    if arguments.json:
        print(json.dumps(models, indent=2))
        return
    official = [model for model in models if model["published"]]
    untrained = [model for model in models if not model["weights"] and not model["published"]]
    sections = {
        "With trained weights": _trained([model for model in models if model["weights"] in ("own", "shipped")]),
        "With weights from PYSKL or MMAction2, which load(NAME, download=True) fetches": _official(official),
        "With graph filters from pooled 3-D data, and an untrained head": _wrapped(
            [model["name"] for model in untrained if model["filters"]]
        ),
        "Untrained presets, named <architecture>_<data>; `skeleton-zoo train NAME` trains one": _grouped(
            [model for model in untrained if model["dataset"] and not model["filters"]]
        ),
        "Architectures, for your own classes and layout": _wrapped(
            [model["name"] for model in untrained if model["name"] in ARCHITECTURES]
        ),
    }
    print("\n\n".join(f"{title}:\n{textwrap.indent(text, '  ')}" for title, text in sections.items() if text))
    if any("stgc" in model["name"] for model in models):
        print("\nstgc (Li et al. 2018) and stgcn (Yan et al. 2018) are different papers; stgcnpp builds on stgcn.")


def _describe(name: str) -> dict[str, Any]:
    preset, path = find_preset(name), catalog.weights_path(name)
    card, official = card_beside(path) if path else None, published(name)
    kinds = {catalog.user_weights(): "own", catalog.SHIPPED: "shipped"}
    model = {
        "name": name,
        "architecture": preset.architecture if preset else name if name in ARCHITECTURES else None,
        "dataset": preset and preset.dataset,
        "protocol": preset and preset.protocol,
        "weights": path and kinds.get(path.parent, "downloaded"),
        "published": official and {"by": official.project, "accuracy": round(float(official.accuracy) / 100, 4)},
        "filters": preset.filters
        if preset and preset.filters and not path and catalog.weights_path(preset.filters)
        else None,
    } | dict.fromkeys(("data", "train_clips", "test_clips", "accuracy", "part_of_dataset"))
    if card:
        model |= {key: card["data"][key] for key in ("train_clips", "test_clips")}
        model |= {key: card[key] for key in ("architecture", "accuracy")}
        model |= {"data": card["data"]["title"], "part_of_dataset": is_partial(card)}
    return model


def _trained(models: list[dict[str, Any]]) -> str:
    rows = [("name", "weights", "data", "trained on", "tested on", "accuracy ")]
    for model in models:
        clips = [f"{count:,} clips" if (count := model[side]) else "-" for side in ("train_clips", "test_clips")]
        accuracy = "-" if model["accuracy"] is None else f"{model['accuracy']:.1%}"
        mark = "*" if model["part_of_dataset"] else " "
        rows.append(
            (model["name"], model["weights"], model["data"] or "(no card)", clips[0], clips[1], accuracy + mark)
        )
    note = "\n* From a part of the dataset, so not comparable with published figures."
    return columns(rows, left=3) + note * any(model["part_of_dataset"] for model in models) if models else ""


def _official(models: list[dict[str, Any]]) -> str:
    rows = [("name", "from", "at hand", "accuracy")]
    for model in models:
        by, accuracy = model["published"].values()
        rows.append((model["name"], by, "yes" if model["weights"] == "downloaded" else "no", f"{accuracy:.1%}"))
    note = "\nAccuracy is the joint stream's, as published. NTU RGB+D, which they learnt from, is for research only."
    return columns(rows, left=3) + note if models else ""


def _grouped(models: list[dict[str, Any]]) -> str:
    """Architectures that have the same presets share their lines."""
    endings, sharing = defaultdict(list), defaultdict(list)
    for model in models:
        endings[model["architecture"]].append(model["name"].removeprefix(f"{model['architecture']}_"))
    for architecture, own in endings.items():
        sharing[tuple(own)].append(architecture)
    return "\n".join(
        f"{_wrapped(names)}\n{textwrap.indent(_wrapped([*own]), '    ')}" for own, names in sharing.items()
    )


def _wrapped(names: list[str]) -> str:
    return textwrap.fill(", ".join(names), 92)
