"""The model class: a plain functional Keras model that knows its classes and its input."""

import json
from dataclasses import replace
from typing import Any

import keras
from keras import ops

from skeleton_zoo.blueprint import Blueprint
from skeleton_zoo.skeletons import InputSpec, Layout

HEAD = "head"
FAMILIARITY = "familiarity"  # The layer, if any, that passes on the class scores and adds how familiar the clip is.


@keras.saving.register_keras_serializable("skeleton_zoo")
class ActionModel(keras.Model):
    """Maps (batch, people, frames, joints, coordinates) to (batch, classes) probabilities."""

    def __init__(self, inputs: Any, outputs: Any, blueprint: Blueprint, name: str | None = None) -> None:
        super().__init__(inputs=inputs, outputs=outputs, name=name)
        self.blueprint = blueprint

    @property
    def spec(self) -> InputSpec:
        return self.blueprint.spec

    @property
    def classes(self) -> list[str]:
        return list(self.blueprint.classes)

    @property
    def layout(self) -> Layout:
        """The layout of the clips that the model was made for."""
        return self.spec.clip_layout

    @property
    def backbone(self) -> keras.Model:
        """Everything before the head, from a batch to (batch, features). It shares this model's layers."""
        if "_backbone" not in self.__dict__:  # Set directly, so that Keras does not track and save it as a layer.
            self.__dict__["_backbone"] = keras.Model(self.input, self.get_layer(HEAD).input, name="backbone")
        return self.__dict__["_backbone"]

    def with_familiarity(self) -> keras.Model:
        """The same layers, giving a list: the class scores and, if the model has it, (batch, 1) familiarity."""
        extra = [layer.output[1] for layer in self.layers if layer.name == FAMILIARITY]
        return keras.Model(self.input, [self.output, *extra])

    def is_trained(self) -> bool:
        """Whether the head has left its all-zero start."""
        return bool(ops.convert_to_numpy(self.get_layer(HEAD).kernel).any())

    def require_trained(self) -> None:
        if not self.is_trained():
            raise ValueError(
                f"The head of {self.name} is untrained; train it with finetune(model, clips), "
                "model.fit(dataset.pipeline(model, training=True)) or `skeleton-zoo train`."
            )

    def get_config(self) -> dict[str, Any]:
        # The layer graph is stored whole, so a saved model outlives changes to the code that built it.
        network = keras.Model(self.input, self.output, name=self.name).get_config()
        return {"network": network, "blueprint": json.dumps(self.blueprint.to_dict()), "trainable": self.trainable}

    @classmethod
    def from_config(cls, config: dict[str, Any], custom_objects: Any = None) -> "ActionModel":
        blueprint = Blueprint.from_dict(json.loads(config["blueprint"]))
        network = keras.Model.from_config(config["network"], custom_objects)
        own = {layer.name: layer for layer in network.layers}.get(blueprint.settings.get("layer"))
        model = cls(network.input, network.output, replace(blueprint, network=own), name=network.name)
        if not config["trainable"]:
            model.trainable = False
        return model
