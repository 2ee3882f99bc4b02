"""The peers, built by their own libraries. This runs in the peers' environment; start it with peers.py."""

import io
import logging
import math
import pickle
import sys
import time
import types
import warnings
from pathlib import Path

import numpy as np
import torch
from aeon.classification.convolution_based import MiniRocketClassifier

from skeleton_zoo._util.files import atomic
from skeleton_zoo._util.messages import say
from skeleton_zoo.skeletons import LAYOUTS, Clip, InputSpec, prepare
from skeleton_zoo.skeletons.builtin import BODY

# mmaction2's wheel imports a module that it does not ship.
for missing in ("mmaction.models.localizers.drn", "mmaction.models.localizers.drn.drn"):
    sys.modules[missing] = types.ModuleType(missing)
    sys.modules[missing].DRN = None
with warnings.catch_warnings(action="ignore"):
    from mmaction.datasets.transforms import PoseDecode, PreNormalize3D, UniformSampleFrames
    from mmaction.models import STGCN, GCNHead

logging.disable(logging.INFO)  # mmengine describes every weight that it initialises.

FRAMES, BATCH = 32, 16
# PreNormalize3D centres a skeleton of 20 joints on its last joint, so the spine goes last.
_KINECT = LAYOUTS["kinect20"]
_ORDER = sorted(range(20), key=lambda joint: _KINECT.joints[joint] == "spine")


def _at(*joints: str) -> list[int]:
    return [_ORDER.index(_KINECT.index(joint)) for joint in joints]


class GraphPeer:
    """ST-GCN or ST-GCN++ on joints, for one person, with mmaction2's preprocessing."""

    def __init__(self, classes: list[str], *, plus_plus: bool) -> None:
        torch.manual_seed(0)
        inward = [(_ORDER.index(child), _ORDER.index(parent)) for parent, child in _KINECT.bones]
        layout = {"num_node": 20, "inward": inward, "center": _at("neck")[0]}
        graph = {"layout": layout, "mode": "spatial" if plus_plus else "stgcn_spatial"}
        options = {"gcn_adaptive": "init", "gcn_with_res": True, "tcn_type": "mstcn"} if plus_plus else {}
        self.network = torch.nn.Sequential(STGCN(graph, **options), GCNHead(len(classes), 256)).eval()
        for part in self.network:
            part.init_weights()
        self.classes, self.parameters = classes, sum(weights.numel() for weights in self.network.parameters())
        self._normalise = PreNormalize3D(zaxis=_at("pelvis", "spine"), xaxis=_at("right_shoulder", "left_shoulder"))

    def file_size(self) -> int:
        torch.save(self.network.state_dict(), file := io.BytesIO())
        return file.tell()

    def _normalised(self, clip: Clip) -> dict:
        return self._normalise({"keypoint": np.nan_to_num(clip.points[:, :, _ORDER]), "total_frames": clip.frames})

    @staticmethod
    def _sampled(record: dict, *, test: bool) -> torch.Tensor:
        record = PoseDecode()(UniformSampleFrames(FRAMES, test_mode=test)(dict(record)))
        return torch.from_numpy(record["keypoint"][None])

    def prepare(self, clip: Clip) -> torch.Tensor:
        return self._sampled(self._normalised(clip), test=True)

    @torch.inference_mode()
    def run(self, batch: torch.Tensor) -> torch.Tensor:
        return self.network(batch).softmax(1)

    def label(self, clip: Clip) -> str:
        return self.classes[self.run(self.prepare(clip)).argmax()]

    def train(self, clips: list[Clip], epochs: int, checkpoint: Path) -> str:
        """PYSKL's recipe for ST-GCN++ on one device, less its 100 frames and 80 passes. Returns what was done."""
        device = "cuda" if torch.cuda.is_available() else "cpu"
        network = self.network.to(device).train()
        optimizer = torch.optim.SGD(network.parameters(), 0.1, momentum=0.9, weight_decay=5e-4, nesterov=True)
        schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, epochs * math.ceil(len(clips) / BATCH))
        parts = {"network": network, "optimizer": optimizer, "schedule": schedule}
        state = {"epoch": 0, "seconds": 0.0, "device": device}
        if checkpoint.exists():
            state = torch.load(checkpoint, map_location=device, weights_only=True)
            for name, part in parts.items():
                part.load_state_dict(state[name])
        records = [self._normalised(clip) for clip in clips]
        labels = torch.tensor([self.classes.index(clip.label) for clip in clips])
        for epoch in range(state["epoch"], epochs):
            started, losses = time.process_time(), []
            np.random.seed(epoch)  # mmaction2 samples frames with NumPy's global generator.
            for chosen in torch.from_numpy(np.random.permutation(len(clips))).split(BATCH):
                batch = torch.cat([self._sampled(records[index], test=False) for index in chosen])
                loss = torch.nn.functional.cross_entropy(network(batch.to(device)), labels[chosen].to(device))
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
                schedule.step()
                losses.append(loss.item())
            state |= {name: part.state_dict() for name, part in parts.items()}
            state |= {"epoch": epoch + 1, "seconds": state["seconds"] + time.process_time() - started}
            with atomic(checkpoint) as scratch, scratch.open("wb") as file:
                torch.save(state, file)
            say(f"ST-GCN++ epoch {epoch + 1} of {epochs}: loss {np.mean(losses):.3f}, {state['seconds']:.0f} s so far")
        network.cpu().eval()
        return f"{epochs} epochs, {state['seconds'] / 60:.1f} min on {state['device']}"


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
