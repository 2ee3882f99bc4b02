"""The temporal layers of ST-GCN, ST-GCN++ and CTR-GCN. Each ends in batch normalisation."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
from keras import ops

from skeleton_zoo.layers.folded_norm import FoldedNorm, fan_in_uniform


def mix_channels(signal: Any, kernel: Any) -> Any:
    """(batch, frames, joints, channels) times a (channels, units) kernel, as one product of matrices."""
    mixed = ops.matmul(ops.reshape(signal, (-1, kernel.shape[0])), kernel)
    return ops.reshape(mixed, (-1, *signal.shape[1:3], kernel.shape[1]))


def _along_time(signal: Any, kernel: Any, stride: int, dilation: int = 1) -> Any:
    """Convolve with a (size, channels, units) kernel, centred on frames 0, stride, 2 x stride and so on."""
    size, (_, frames, joints, channels) = kernel.shape[0], signal.shape
    if size == 1:
        return mix_channels(_every(stride, signal), kernel[0])
    kernel = ops.expand_dims(kernel, 1)
    if dilation == 1 and stride > 1:  # "same" would centre the windows elsewhere.
        return ops.conv(_padded(signal, size // 2, size // 2), kernel, (stride, 1), "valid", "channels_last")
    # With `dilation` frames to a row, the frames that a window joins lie above one another.
    rows = -(-frames // dilation)
    folded = ops.reshape(_padded(signal, 0, rows * dilation - frames), (-1, rows, dilation * joints, channels))
    result = ops.conv(folded, kernel, 1, "same", "channels_last")
    result = ops.reshape(result, (-1, rows * dilation, joints, kernel.shape[-1]))
    return _every(stride, result if rows * dilation == frames else ops.split(result, [frames], axis=1)[0])


def _padded(signal: Any, before: int, after: int) -> Any:
    return ops.pad(signal, [(0, 0), (before, after), (0, 0), (0, 0)]) if before or after else signal


def _every(stride: int, signal: Any) -> Any:
    """signal[:, ::stride]. TensorFlow's slices, and their gradients, go value by value; its splits copy whole rows."""
    if stride == 1:
        return signal
    _, frames, joints, channels = signal.shape
    groups = ops.reshape(_padded(signal, 0, -frames % stride), (-1, stride * joints * channels))
    return ops.reshape(ops.split(groups, stride, axis=1)[0], (-1, -(-frames // stride), joints, channels))


@keras.saving.register_keras_serializable("skeleton_zoo")
class NormedTimeConv(keras.layers.Layer):
    """A convolution over an odd `size` of frames, for each joint alone, then batch normalisation.

    Input (batch, frames, joints, channels); output (batch, frames / stride, joints, units).
    """

    def __init__(self, units: int, size: int = 1, stride: int = 1, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units, self.size, self.stride = units, size, stride

    def build(self, input_shape: tuple[Any, ...]) -> None:
        shape = (self.size, input_shape[-1], self.units)
        self.kernel = self.add_weight(name="kernel", shape=shape, initializer=fan_in_uniform())
        self.norm = FoldedNorm(self, "norm", self.units)

    def call(self, inputs: Any, training: bool | None = None) -> Any:
        return self.norm(lambda gain: _along_time(inputs, self.kernel * gain, self.stride), training)

    def compute_output_shape(self, input_shape: tuple[Any, ...]) -> tuple[Any, ...]:
        return input_shape[0], -(-input_shape[1] // self.stride), input_shape[2], self.units

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"units": self.units, "size": self.size, "stride": self.stride}


@keras.saving.register_keras_serializable("skeleton_zoo")
class MultiScaleTimeConv(keras.layers.Layer):
    """Narrow branches that see different stretches of time, side by side (Chen et al. 2021; Duan et al. 2022).

    There is a convolution of `size` frames for each of `dilations`, then a maximum over three frames, then a plain
    mix of channels; `widths` has one number for each. All but the last read their own normalised and rectified mix
    of the input. The joined branches are normalised and rectified.

    Input (batch, frames, joints, channels); output (batch, frames / stride, joints, sum of widths).
    """

    def __init__(
        self, widths: Sequence[int], size: int, dilations: Sequence[int], stride: int = 1, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        if len(widths) != len(dilations) + 2 or min(widths) < 1:
            raise ValueError(f"{len(dilations) + 2} branches each need a width of at least 1, not {list(widths)}.")
        self.widths, self.size, self.dilations, self.stride = tuple(widths), size, tuple(dilations), stride

    def build(self, input_shape: tuple[Any, ...]) -> None:
        def kernel(name: str, *shape: int) -> Any:
            return self.add_weight(name=name, shape=shape, initializer=fan_in_uniform())

        self.narrow = kernel("narrow", input_shape[-1], sum(self.widths[:-1]))
        self.narrow_norm = FoldedNorm(self, "narrow", sum(self.widths[:-1]))
        self.kernels = [kernel(f"kernel_{at}", self.size, width, width) for at, width in enumerate(self.widths[:-2])]
        self.plain = kernel("plain", input_shape[-1], self.widths[-1])
        self.norm = FoldedNorm(self, "norm", sum(self.widths))

    def call(self, inputs: Any, training: bool | None = None) -> Any:
        cuts = np.cumsum(self.widths[:-1]).tolist()
        narrow = ops.relu(self.narrow_norm(lambda gain: mix_channels(inputs, self.narrow * gain), training))
        *parts, pooled = ops.split(narrow, cuts[:-1], axis=3)
        pooled = _every(self.stride, ops.max_pool(pooled, (3, 1), 1, "same", "channels_last"))

        def branches(gain: Any) -> Any:
            *gains, pooled_gain, plain_gain = ops.split(gain, cuts)
            convolved = [
                _along_time(part, kernel * part_gain, self.stride, dilation)
                for part, kernel, part_gain, dilation in zip(parts, self.kernels, gains, self.dilations, strict=True)
            ]
            plain = mix_channels(_every(self.stride, inputs), self.plain * plain_gain)
            rows = [ops.reshape(part, (-1, part.shape[3])) for part in (*convolved, pooled * pooled_gain, plain)]
            return ops.reshape(ops.concatenate(rows, axis=1), (-1, *plain.shape[1:3], sum(self.widths)))

        return ops.relu(self.norm(branches, training))

    def compute_output_shape(self, input_shape: tuple[Any, ...]) -> tuple[Any, ...]:
        return input_shape[0], -(-input_shape[1] // self.stride), input_shape[2], sum(self.widths)

    def get_config(self) -> dict[str, Any]:
        own = {"widths": list(self.widths), "size": self.size, "dilations": list(self.dilations)}
        return super().get_config() | own | {"stride": self.stride}
