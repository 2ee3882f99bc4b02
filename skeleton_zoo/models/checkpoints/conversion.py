"""From the toolboxes' names and shapes for a network's weights to ours."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count, takewhile

import numpy as np

Arrays = dict[str, np.ndarray]
_NORM_PARTS = {"gamma": "weight", "beta": "bias", "mean": "running_mean", "variance": "running_var"}


class UnknownNetworkError(Exception):
    """Why some weights are not those of a network that this package has, as a clause."""


@dataclass(frozen=True)
class Network:
    """What a checkpoint's weights say. `arrays` has them by our names."""

    architecture: str
    project: str
    joints: int
    channels: int
    classes: int
    people: int | None
    """Known where each person is normalised apart."""
    widths: list[int]
    strides: list[int]
    """A block that widens is taken to halve the frames, as in every published network."""
    arrays: Arrays


class _Weights:
    """A checkpoint's weights, each to be taken once, so that none can be overlooked."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self.left = {name: values for name, values in arrays.items() if not name.endswith("num_batches_tracked")}

    def __contains__(self, name: str) -> bool:
        return name in self.left

    def take(self, name: str) -> np.ndarray:
        if name not in self.left:
            raise UnknownNetworkError(f"it lacks {name}")
        return self.left.pop(name)

    def conv(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """The kernel as (frames, channels, units), and the bias."""
        return self.take(f"{name}.weight")[..., 0].T, self.take(f"{name}.bias")

    def norm(self, name: str, bias: np.ndarray | float = 0) -> Arrays:
        """A batch normalisation, with the bias that comes before it moved into its mean."""
        parts = {ours: self.take(f"{name}.{theirs}") for ours, theirs in _NORM_PARTS.items()}
        return parts | {"mean": parts["mean"] - bias}

    def normed_conv(self, conv: str, norm: str) -> Arrays:
        kernel, bias = self.conv(conv)
        return {"kernel": kernel} | _named("norm_", self.norm(norm, bias))


def _named(prefix: str, arrays: Arrays) -> Arrays:
    return {prefix + name: values for name, values in arrays.items()}


def _joined(norms: list[Arrays]) -> Arrays:
    return {part: np.concatenate([norm[part] for norm in norms]) for part in _NORM_PARTS}


def _partition_conv(weights: _Weights, at: str, *, masked: bool) -> Arrays:
    edges = weights.take(f"{at}.A")
    factors = weights.take(f"{at}.PA") if f"{at}.PA" in weights else np.ones_like(edges)
    # PA is a factor or, by an option that files do not record, a term. Only a term learns anything off the edges.
    if not np.allclose(factors[edges == 0], factors[edges == 0][:1], rtol=1e-3, atol=0):
        edges, factors = edges + factors, np.ones_like(edges)
    (kernel,), bias = weights.conv(f"{at}.conv")
    graph = {"edges": edges, "edges_importance": factors} if masked else {"edges": edges * factors}
    by_part = {"kernel": np.stack(np.split(kernel, len(edges), axis=1)), "bias": bias.reshape(len(edges), -1)}
    return graph | by_part | _named("norm_", weights.norm(f"{at}.bn"))


def _topology_conv(weights: _Weights, at: str) -> Arrays:
    edges = weights.take(f"{at}.A")

    def of_parts(number: int) -> tuple[list[np.ndarray], list[np.ndarray]]:
        convs = [weights.conv(f"{at}.convs.{part}.conv{number}") for part in range(len(edges))]
        return [kernel[0] for kernel, _ in convs], [bias for _, bias in convs]

    (source, source_bias), (target, target_bias), (kernel, bias), (widen, widen_bias) = map(of_parts, (1, 2, 3, 4))
    return _named("norm_", weights.norm(f"{at}.bn")) | {
        "edges": edges,
        "alpha": weights.take(f"{at}.alpha"),
        "source": np.hstack(source),
        "target": np.hstack(target),
        "pair_bias": np.hstack(source_bias) - np.hstack(target_bias),
        "widen": np.stack(widen),
        "widen_bias": np.stack(widen_bias),
        "kernel": np.hstack(kernel),
        "bias": np.hstack(bias),
    }


def _multi_scale(weights: _Weights, at: str, convolutions: int) -> tuple[Arrays, list[np.ndarray]]:
    """What both kinds of branches have in common, and the bias that each but the last leaves."""
    branches = [f"{at}.branches.{number}" for number in range(convolutions + 1)]
    narrow = [weights.conv(f"{branch}.0") for branch in branches]
    norms = [weights.norm(f"{branch}.1", bias) for branch, (_, bias) in zip(branches, narrow, strict=True)]
    convs = [weights.conv(f"{branch}.3.conv") for branch in branches[:-1]]
    arrays = {"narrow": np.hstack([kernel[0] for kernel, _ in narrow])} | _named("narrow_", _joined(norms))
    arrays |= {f"kernel_{number}": kernel for number, (kernel, _) in enumerate(convs)}
    return arrays, [*(bias for _, bias in convs), np.zeros_like(narrow[-1][1])]


def _stgcn_block(weights: _Weights, at: str) -> dict[str, Arrays]:
    graph = _partition_conv(weights, f"{at}.gcn", masked=True)
    return {"graph": graph, "time": weights.normed_conv(f"{at}.tcn.conv", f"{at}.tcn.bn")}


def _stgcnpp_block(weights: _Weights, at: str) -> dict[str, Arrays]:
    time, biases = _multi_scale(weights, f"{at}.tcn", 4)
    (plain,), bias = weights.conv(f"{at}.tcn.branches.5")
    time |= {"plain": plain} | _named("norm_", weights.norm(f"{at}.tcn.transform.0", np.hstack([*biases, bias])))
    mix = weights.normed_conv(f"{at}.tcn.transform.2", f"{at}.tcn.bn")
    return {"graph": _partition_conv(weights, f"{at}.gcn", masked=False), "time": time, "mix": mix}


def _ctrgcn_block(weights: _Weights, at: str) -> dict[str, Arrays]:
    time, biases = _multi_scale(weights, f"{at}.tcn1", 2)
    (plain,), bias = weights.conv(f"{at}.tcn1.branches.3.0")
    ends = zip(("0.3.bn", "1.3.bn", "2.4", "3.1"), [*biases, bias], strict=True)
    norm = _joined([weights.norm(f"{at}.tcn1.branches.{end}", before) for end, before in ends])
    return {"graph": _topology_conv(weights, f"{at}.gcn1"), "time": time | {"plain": plain} | _named("norm_", norm)}


# For each architecture: a weight that only it has, where its blocks are, and what it calls their graph convolution.
_KINDS = {
    "stgcn": ("tcn.conv.weight", "backbone.gcn", "gcn", _stgcn_block),
    "stgcnpp": ("tcn.transform.0.weight", "backbone.gcn", "gcn", _stgcnpp_block),
    "ctrgcn": ("gcn1.alpha", "backbone.net", "gcn1", _ctrgcn_block),
}


def convert(checkpoint: Mapping[str, np.ndarray]) -> Network:
    """Tell the network from the names of its weights, and its sizes from their shapes."""
    weights = _Weights(checkpoint)
    architecture = next((name for name, (mark, at, *_) in _KINDS.items() if f"{at}.0.{mark}" in weights), None)
    if architecture is None:
        raise UnknownNetworkError("its weights have other names")
    _, blocks, graph, convert_block = _KINDS[architecture]
    weights.left.pop("backbone.A", None)  # Only the start of each block's own graph.
    arrays = _named("input_norm/norm_", weights.norm("backbone.data_bn"))
    widths, strides = [], []
    for index in takewhile(lambda index: f"{blocks}.{index}.{graph}.A" in weights, count()):
        at = f"{blocks}.{index}"
        layers = convert_block(weights, at)
        if f"{at}.{graph}.down.0.weight" in weights and architecture != "stgcn":
            layers["graph_skip"] = weights.normed_conv(f"{at}.{graph}.down.0", f"{at}.{graph}.down.1")
        if f"{at}.residual.conv.weight" in weights:
            layers["skip"] = weights.normed_conv(f"{at}.residual.conv", f"{at}.residual.bn")
        widths.append(len(layers["graph"]["norm_gamma"]))
        strides.append(1 + ("skip" in layers))
        for layer, own in layers.items():
            arrays |= _named(f"block_{index + 1}_{layer}/", own)
    project, head = ("PYSKL", "fc_cls") if "cls_head.fc_cls.weight" in weights else ("MMAction2", "fc")
    kernel, bias = weights.take(f"cls_head.{head}.weight").T, weights.take(f"cls_head.{head}.bias")
    if weights.left:
        raise UnknownNetworkError(f"it also has {min(weights.left)}")
    joints, channels = arrays["block_1_graph/edges"].shape[-1], arrays["block_1_graph/kernel"].shape[-2]
    apart = len(arrays["input_norm/norm_gamma"]) // (joints * channels)
    people = apart if apart > 1 or architecture == "ctrgcn" else None
    arrays |= {"head/kernel": kernel, "head/bias": bias}
    return Network(architecture, project, joints, channels, len(bias), people, widths, strides, arrays)
