"""From a checkpoint, and what the caller says about it, to a blueprint and our weights."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from skeleton_zoo._util.messages import say
from skeleton_zoo.blueprint import Blueprint
from skeleton_zoo.models.blueprints import blueprint_for, class_names
from skeleton_zoo.models.checkpoints.conversion import Arrays, Network, UnknownNetworkError, convert
from skeleton_zoo.models.checkpoints.description import Facts, from_config, from_name
from skeleton_zoo.models.checkpoints.torch_file import read_torch
from skeleton_zoo.models.families.graph_blocks import STREAMS
from skeleton_zoo.skeletons import LAYOUTS, Layout, as_layout
from skeleton_zoo.skeletons.toolbox import NTU_PICTURE, ToolboxInput

SUFFIXES = (".pth", ".pt")
_OPTIONS = ("stream", "frames", "people", "strides", "normalization", "picture")


def read_checkpoint(path: Path, given: Mapping[str, Any]) -> tuple[Blueprint, Arrays, dict[str, Any]]:
    """The checkpoint's own model, and what is left of the options of `load`: the changes to make to that."""
    weights, config = read_torch(path)
    network = _network(path, weights)
    facts = from_name(path) | from_config(config, len(network.widths))
    rest = {name: value for name, value in given.items() if name not in _OPTIONS and value is not None}
    facts |= {name: given[name] for name in _OPTIONS if given.get(name) is not None}
    # A layout or classes describe the file where they fit its weights. Otherwise they are new ones.
    if "layout" in rest and ("layout" not in facts or len(as_layout(rest["layout"]).joints) == network.joints):
        facts["layout"] = rest.pop("layout")
    if len(facts.get("classes", ())) != network.classes:
        facts.pop("classes", None)
    if "classes" in rest:
        rest["classes"] = class_names(rest["classes"])
        if len(rest["classes"]) == network.classes:
            facts["classes"] = rest.pop("classes")
        else:
            say(f"{path.name} has {network.classes} classes, so these {len(rest['classes'])} get an untrained head.")
            facts.setdefault("classes", [str(number) for number in range(network.classes)])
    _require(path, network, facts)
    return _blueprint(path, network, facts), network.arrays, rest


def _network(path: Path, weights: Arrays) -> Network:
    if not all(np.isfinite(values).all() for values in weights.values()):
        raise ValueError(f"{path} cannot be loaded: some of its weights are not finite.")
    try:
        return convert(weights)
    except (UnknownNetworkError, ValueError, LookupError, ZeroDivisionError) as error:
        cause = error if isinstance(error, UnknownNetworkError) else "its weights have other shapes"
        raise ValueError(f"{path} is no ST-GCN, ST-GCN++ or CTR-GCN from PYSKL or MMAction2: {cause}.") from error


def _require(path: Path, network: Network, facts: Facts) -> None:
    fitting = [name for name, layout in LAYOUTS.items() if len(layout.joints) == network.joints]
    questions = {
        "layout": f"layout= ({' or '.join(fitting) or f'a Layout of {network.joints} joints'})",
        "stream": f"stream= ({', '.join(STREAMS)})",
        "classes": f"classes= ({network.classes} names, in the order of its labels)",
    }
    if missing := [name for name in questions if name not in facts]:
        wanted = ", ".join(questions[name] for name in missing)
        raise ValueError(f"{path} does not say its {' or '.join(missing)}; give load {wanted}.")


def _layout(path: Path, network: Network, named: Layout | str) -> Layout:
    layout = as_layout(named)
    if len(layout.joints) != network.joints:
        raise ValueError(f"{path} has {network.joints} joints, but {layout.name} has {len(layout.joints)}.")
    if network.channels not in (2, 3):
        raise ValueError(f"{path} takes {network.channels} values a joint; only a single stream's 2 or 3 will do.")
    return layout.replace(dims=min(layout.dims, network.channels))


def _blueprint(path: Path, network: Network, facts: Facts) -> Blueprint:
    layout = _layout(path, network, facts["layout"])
    usual: Facts = {
        "frames": 100,
        "people": network.people or 2,
        "normalization": "body" if layout.dims == 3 else "picture",
    }
    if facts.get("normalization", usual["normalization"]) == "picture":
        usual["picture"] = NTU_PICTURE
    assumed = {name: value for name, value in usual.items() if name not in facts}
    facts = {"strides": network.strides} | facts | assumed
    toolbox = ToolboxInput(
        facts.pop("normalization"),
        facts.pop("picture", NTU_PICTURE),
        scores=network.channels > layout.dims,
        motion=str(facts["stream"]).endswith("motion"),
        metres=layout == LAYOUTS["kinect25"],
    )
    options: Facts = facts | {"layout": layout, "widths": network.widths, "people_apart": network.people or 1}
    blueprint = blueprint_for(network.architecture, **options, toolbox=toolbox)
    if assumed:
        listed = ", ".join(f"{name}={value!r}" for name, value in assumed.items())
        say(f"{path.name} does not say how clips were prepared; taking {network.project}'s usual {listed}.")
    return blueprint
