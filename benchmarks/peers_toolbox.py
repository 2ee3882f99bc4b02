"""MMAction2's own networks and preparation, as the reference. This runs in the peers' environment."""

import logging
import sys
import types
import warnings

import numpy as np
import torch

# mmaction2's wheel imports a module that it does not ship.
for missing in ("mmaction.models.localizers.drn", "mmaction.models.localizers.drn.drn"):
    sys.modules[missing] = types.ModuleType(missing)
    sys.modules[missing].DRN = None
with warnings.catch_warnings(action="ignore"):
    from mmaction.registry import MODELS
    from mmaction.utils import register_all_modules
    from mmengine.dataset import Compose

    register_all_modules()

logging.disable(logging.INFO)  # mmengine describes every weight that it initialises.

FEATURES = {"joint": "j", "bone": "b", "joint_motion": "jm", "bone_motion": "bm"}
_BACKBONES = {
    "stgcn": {"type": "STGCN"},
    "stgcnpp": {"type": "STGCN", "gcn_adaptive": "init", "gcn_with_res": True, "tcn_type": "mstcn"},
    "ctrgcn": {"type": "CTRGCN"},
}


def model_config(architecture, layout, classes, features=256, **sizes):
    graph = {"layout": layout, "mode": "stgcn_spatial" if architecture == "stgcn" else "spatial"}
    head = {"type": "GCNHead", "num_classes": classes, "in_channels": features}
    backbone = _BACKBONES[architecture] | {"graph_cfg": graph} | sizes
    return {"type": "RecognizerGCN", "backbone": backbone, "cls_head": head}


def network_of(config):
    torch.manual_seed(0)
    network = MODELS.build(config)
    network.init_weights()
    return network.eval()


def pipeline_config(layout, stream, frames, samplings=1):
    return [
        {"type": "PreNormalize3D" if layout == "nturgb+d" else "PreNormalize2D"},
        {"type": "GenSkeFeat", "dataset": layout, "feats": [FEATURES[stream]]},
        {"type": "UniformSampleFrames", "clip_len": frames, "num_clips": samplings, "test_mode": True},
        {"type": "PoseDecode"},
        {"type": "FormatGCNInput", "num_person": 2},
    ]


def prepared(pipeline, points):
    """(samplings, people, frames, joints, values). For 2-D, `points` has x, y and a score."""
    record = {"keypoint": np.array(points, np.float32), "total_frames": points.shape[1]}
    if pipeline[0]["type"] == "PreNormalize2D" and points.shape[3] == 3:
        record |= {"keypoint": record["keypoint"][..., :2], "keypoint_score": record["keypoint"][..., 2]}
    return torch.from_numpy(Compose(pipeline)(record)["keypoint"])


def logits(network, batch):
    return network.cls_head(network.backbone(batch))


@torch.inference_mode()
def probabilities(network, batch):
    return logits(network, batch).softmax(1).mean(0).numpy()


def training_step(network, optimizer, batch, labels):
    optimizer.zero_grad()
    torch.nn.functional.cross_entropy(logits(network, batch), labels).backward()
    optimizer.step()


def published_optimizer(network):
    return torch.optim.SGD(network.parameters(), 0.1, momentum=0.9, weight_decay=5e-4, nesterov=True)
