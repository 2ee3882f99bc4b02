"""How much a clip resembles those that a model was taught."""

from typing import Any

import keras
from keras import ops

from skeleton_zoo._util.messages import say

KNOTS = 64


@keras.saving.register_keras_serializable("skeleton_zoo")
class Familiarity(keras.layers.Layer):
    """Passes class scores on, and gives the share of held-out taught clips that look less familiar than this one.

        likeness = max(features @ kernel + bias) + max(cosine((features - centre) * scale, prototypes))
        familiarity = mean(sigmoid(sharpness * (likeness - knots)))

    The cosine compares the last `width` features with `prototypes` taught clips, and `knots` are quantiles of the
    held-out clips' likeness. Training changes the features that all this was measured on, so it sets `active` to zero,
    which is also how the layer starts: every clip's familiarity is then 1.

    Inputs: scores (batch, classes) and features (batch, features). Outputs: those scores, and (batch, 1).
    """

    def __init__(self, outputs: int, prototypes: int, width: int, **kwargs: Any) -> None:
        super().__init__(**kwargs | {"dtype": "float32"})
        self.sizes = {"outputs": outputs, "prototypes": prototypes, "width": width}
        self._announced = False

    def build(self, scores_shape: tuple[Any, ...], features_shape: tuple[Any, ...]) -> None:
        def fixed(name: str, *shape: int) -> Any:
            return self.add_weight(name=name, shape=shape, initializer="zeros", trainable=False)

        outputs, prototypes, width = self.sizes.values()
        self.kernel, self.bias = fixed("kernel", features_shape[-1], outputs), fixed("bias", outputs)
        self.centre, self.scale = fixed("centre", width), fixed("scale", width)
        self.prototypes = fixed("prototypes", width, prototypes)
        self.knots, self.sharpness, self.active = fixed("knots", KNOTS), fixed("sharpness", 1), fixed("active", 1)

    def call(self, scores: Any, features: Any, training: bool = False) -> tuple[Any, Any]:
        if training:
            if not self._announced:  # Keras may trace this several times.
                self._announced = True
                say("Training turns `unknown` off for this model. `finetune` makes one that has it.")
            self.active.assign(ops.zeros(1))
        compared = (features[:, -self.sizes["width"] :] - self.centre) * self.scale
        compared *= ops.rsqrt(ops.sum(compared * compared, axis=1, keepdims=True) + 1e-9)
        likeness = ops.max(ops.matmul(features, self.kernel) + self.bias, axis=1, keepdims=True)
        likeness += ops.max(ops.matmul(compared, self.prototypes), axis=1, keepdims=True)
        share = ops.mean(ops.sigmoid(self.sharpness * (likeness - self.knots)), axis=1, keepdims=True)
        return scores, self.active * share + (1 - self.active)

    def compute_output_shape(self, scores_shape: tuple[Any, ...], features_shape: tuple[Any, ...]) -> tuple[Any, ...]:
        return scores_shape, (scores_shape[0], 1)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | self.sizes
