"""The peers, built by their own libraries. This runs in the peers' environment; start it with peers.py."""

import io
import pickle

import numpy as np
import peers_toolbox as toolbox
import torch
from aeon.classification.convolution_based import MiniRocketClassifier

from skeleton_zoo.skeletons import LAYOUTS, Clip, InputSpec, prepare
from skeleton_zoo.skeletons.builtin import BODY

FRAMES = 32
# PreNormalize3D centres a skeleton of 20 joints on its last joint, so the spine goes last.
_KINECT = LAYOUTS["kinect20"]
_ORDER = sorted(range(20), key=lambda joint: _KINECT.joints[joint] == "spine")


def _at(*joints: str) -> list[int]:
    return [_ORDER.index(_KINECT.index(joint)) for joint in joints]


class GraphPeer:
    """ST-GCN or ST-GCN++ on joints, for one person, with mmaction2's preprocessing. It is only timed."""

    def __init__(self, classes: list[str], architecture: str) -> None:
        inward = [(_ORDER.index(child), _ORDER.index(parent)) for parent, child in _KINECT.bones]
        layout = {"num_node": 20, "inward": inward, "center": _at("neck")[0]}
        self.network = toolbox.network_of(toolbox.model_config(architecture, layout, len(classes)))
        self.classes, self.parameters = classes, sum(weights.numel() for weights in self.network.parameters())
        axes = {"zaxis": _at("pelvis", "spine"), "xaxis": _at("right_shoulder", "left_shoulder")}
        normalise, _, sample, decode, _ = toolbox.pipeline_config("nturgb+d", "joint", FRAMES)
        self._pipeline = toolbox.Compose([normalise | axes, sample, decode])

    def file_size(self) -> int:
        torch.save(self.network.state_dict(), file := io.BytesIO())
        return file.tell()

    def prepare(self, clip: Clip) -> torch.Tensor:
        record = {"keypoint": np.nan_to_num(clip.points[:, :, _ORDER]), "total_frames": clip.frames}
        return torch.from_numpy(self._pipeline(record)["keypoint"][None])

    def run(self, batch: torch.Tensor) -> np.ndarray:
        return toolbox.probabilities(self.network, batch)

    def label(self, clip: Clip) -> str:
        return self.classes[self.run(self.prepare(clip)).argmax()]


class MiniRocket:
    """aeon's classifier with its defaults, on 13 joints centred on the hips and scaled by the torso."""

    _SPEC = InputSpec(BODY, FRAMES)
    _HIPS, _SHOULDERS = ([BODY.index(f"{side}_{part}") for side in ("left", "right")] for part in ("hip", "shoulder"))

    def __init__(self, clips: list[Clip]) -> None:
        batch, labels = np.concatenate([self.prepare(clip) for clip in clips]), np.array([clip.label for clip in clips])
        self.classifier = MiniRocketClassifier(random_state=0, n_jobs=1).fit(batch, labels)
        ridge = self.classifier.pipeline_[-1]
        self.parameters = ridge.coef_.size + ridge.intercept_.size

    def file_size(self) -> int:
        return len(pickle.dumps(self.classifier))

    def prepare(self, clip: Clip) -> np.ndarray:
        points = prepare(self._SPEC, clip)[0, 0]
        points = points - points[:, self._HIPS].mean(axis=1, keepdims=True)
        torso = np.linalg.norm(points[:, self._SHOULDERS].mean(axis=1), axis=1).mean()
        return np.ascontiguousarray((points / torso).reshape(FRAMES, -1).T[None])

    def run(self, batch: np.ndarray) -> np.ndarray:
        return self.classifier.predict(batch)

    def label(self, clip: Clip) -> str:
        return self.run(self.prepare(clip))[0]
