"""Batch normalisation that disappears into the layer before it once training is over."""

from collections.abc import Callable
from typing import Any

import keras
from keras import ops

EPSILON, _MOMENTUM = 1e-5, 0.9  # PyTorch's, which the published checkpoints were trained with.


def fan_in_uniform() -> Any:
    """The start of a kernel: PyTorch's default, on which the published learning rates rest."""
    return keras.initializers.VarianceScaling(1 / 3, "fan_in", "uniform")


class FoldedNorm:
    """Gives `layer` the weights <name>_gamma, _beta, _mean and _variance, one value for each channel.

    It is no layer of its own, because outside training its scale goes into the kernel of the product that it follows,
    and an exported file is left with one operator. That product needs no bias, as the mean would cancel it.
    """

    def __init__(self, layer: keras.layers.Layer, name: str, channels: int, gamma: float = 1.0) -> None:
        def weight(part: str, start: float, trainable: bool) -> Any:
            first = keras.initializers.Constant(start)
            return layer.add_weight(
                name=f"{name}_{part}", shape=(channels,), initializer=first, trainable=trainable, autocast=False
            )

        self.gamma, self.beta = weight("gamma", gamma, True), weight("beta", 0, True)
        self.mean, self.variance = weight("mean", 0, False), weight("variance", 1, False)
        self._layer = layer

    def __call__(self, product: Callable[[Any], Any], training: bool | None, bias: Any = None) -> Any:
        """Normalise `product(1) + bias`, given that `product(gain)` is the same with each channel times its gain."""
        dtype = self._layer.compute_dtype
        if training and self._layer.trainable:
            values = product(ops.ones(self.gamma.shape, dtype))
            return ops.cast(self._by_batch(ops.cast(values if bias is None else values + bias, "float32")), dtype)
        gain = self.gamma * ops.rsqrt(self.variance + EPSILON)
        offset = self.mean if bias is None else self.mean - ops.cast(bias, "float32")
        return product(ops.cast(gain, dtype)) + ops.cast(self.beta - offset * gain, dtype)

    def _by_batch(self, values: Any) -> Any:
        rows, mean, variance = _normalised(ops.reshape(values, (-1, self.gamma.shape[0])), self.gamma, self.beta)
        self.mean.assign(_MOMENTUM * self.mean + (1 - _MOMENTUM) * mean)
        self.variance.assign(_MOMENTUM * self.variance + (1 - _MOMENTUM) * variance)
        return ops.reshape(rows, (-1, *values.shape[1:]))


def _normalised(rows: Any, gamma: Any, beta: Any) -> tuple[Any, Any, Any]:
    """Rows normalised by their own mean and variance; and those two."""
    mean = ops.stop_gradient(ops.mean(rows, axis=0))
    centred = ops.stop_gradient(rows) - mean
    variance = ops.mean(centred * centred, axis=0)
    inverse = ops.rsqrt(variance + EPSILON)

    # Left to itself, the gradient takes twice as many passes over the rows, which on a CPU rival the products.
    @ops.custom_gradient
    def scaled(rows: Any, gamma: Any, beta: Any) -> Any:
        def gradient(*arguments: Any, upstream: Any = None) -> tuple[Any, Any, Any]:
            upstream = arguments[0] if upstream is None else upstream
            of_beta, of_gamma = ops.sum(upstream, axis=0), ops.sum(upstream * centred, axis=0) * inverse
            count = ops.cast(ops.shape(upstream)[0], "float32")
            of_rows = (upstream - centred * (of_gamma * inverse / count) - of_beta / count) * (gamma * inverse)
            return of_rows, of_gamma, of_beta

        return centred * (gamma * inverse) + beta, gradient

    return scaled(rows, ops.convert_to_tensor(gamma), ops.convert_to_tensor(beta)), mean, variance
