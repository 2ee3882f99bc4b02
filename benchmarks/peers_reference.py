"""Has MMAction2 train, store and run checkpoints. This runs in the peers' environment; see peers_checkpoints.py."""

import json
import sys
import time
from importlib import import_module
from pathlib import Path

import numpy as np
import peers_toolbox as toolbox
import torch
from mmengine import Config, MessageHub
from mmengine.runner import save_checkpoint

_STEPS, _TRAINING_FRAMES = 4, 12


def _train(network, pipeline, clips):
    """A few steps, after which no weight and no batch statistic is as it began."""
    with torch.no_grad():  # CTR-GCN's graphs start switched off, and would take many steps to matter.
        for name, weight in network.named_parameters():
            if name.endswith(("gcn1.alpha", "gcn1.bn.weight")):
                weight.fill_(0.5)
    for layer in network.modules():
        if hasattr(layer, "running_mean"):
            layer.momentum = 0.9
    batch, optimizer = (
        torch.cat([toolbox.prepared(pipeline, clip) for clip in clips]),
        toolbox.published_optimizer(network),
    )
    optimizer.param_groups[0]["lr"] = 0.01
    for _ in range(_STEPS):
        toolbox.training_step(
            network.train(), optimizer, batch, torch.arange(len(batch)) % network.cls_head.num_classes
        )
    network.eval()


def _store(network, case, settings, path):
    """As training leaves it, with its configuration and logs; or bare and in the old format, as they publish it."""
    if case.get("bare"):
        torch.save({"state_dict": network.state_dict()}, path, _use_new_zipfile_serialization=False)
        return
    hub = MessageHub.get_instance("reference")
    hub.update_scalar("train/loss", 1.0)
    meta = {"cfg": Config(settings).pretty_text, "epoch": 1}
    save_checkpoint({"meta": meta, "state_dict": network.state_dict(), "message_hub": hub.state_dict()}, str(path))


def checkpoints(folder, job):
    """Write each case's checkpoint, and its probabilities for each stream, clip and count of samplings."""
    clips, expected = np.load(folder / "clips.npz"), {}
    for case in job["cases"]:
        layout, own = case["layout"], [clips[name] for name in clips if name.startswith(case["layout"])]
        model = toolbox.model_config(case["architecture"], layout, job["classes"], **job["sizes"])
        network = toolbox.network_of(model)
        _train(network, toolbox.pipeline_config(layout, case["streams"][0], _TRAINING_FRAMES), own)
        settings = {"model": model, "test_pipeline": toolbox.pipeline_config(layout, case["streams"][0], job["frames"])}
        _store(network, case, settings, folder / f"{case['name']}.pth")
        for stream in case["streams"]:
            for samplings in job["samplings"]:
                pipeline = toolbox.pipeline_config(layout, stream, job["frames"], samplings)
                scores = [toolbox.probabilities(network, toolbox.prepared(pipeline, clip)) for clip in own]
                expected[f"{case['name']} {stream} {samplings}"] = scores
    np.savez(folder / "expected.npz", **expected)


def hands(folder, job):
    """PYSKL's gesture model in MMAction2's network. Coordinates from 0 to 1 pass PYSKL's normalisation unchanged."""
    bones = [(joint, joint - 1 if (joint - 1) % 4 else 0) for joint in range(1, 21)]
    sizes = {"in_channels": 2, "num_stages": 6, "down_stages": [6], "inflate_stages": [6]}
    layout = {"num_node": 21, "inward": bones, "center": 0}
    network = toolbox.network_of(toolbox.model_config("stgcnpp", layout, 40, 128, **sizes))
    weights = torch.load(job["path"], weights_only=True)
    network.load_state_dict({name.replace("fc_cls", "fc"): values for name, values in weights.items()})
    pipeline = [*toolbox.pipeline_config("coco", "joint", 10)[2:4], {"type": "FormatGCNInput", "num_person": 1}]
    clips = np.load(folder / "hands.npz").values()
    np.save(folder / "hands.npy", [toolbox.probabilities(network, toolbox.prepared(pipeline, clip)) for clip in clips])


def _seconds(call):
    """CPU time, which on one thread is the time taken, less any wait on a busy machine."""
    started = time.process_time()
    call()
    return time.process_time() - started


def speed(folder, job):
    """Milliseconds a clip for the exported files and for PyTorch, in turns."""
    from skeleton_zoo.inference.predictors import predictor

    print(
        "| model | people x frames | PyTorch, ms | " + " | ".join(f"{each}, ms | ratio" for each in job["kinds"]) + " |"
    )
    print("|---|---|--:|" + "--:|--:|" * len(job["kinds"]))
    for architecture, people, frames in job["shapes"]:
        sizes = {"num_person": people}
        network = toolbox.network_of(toolbox.model_config(architecture, "nturgb+d", 60, **sizes))
        batch = np.random.default_rng(0).standard_normal((1, people, frames, 25, 3), np.float32)
        files = [predictor(folder / f"{architecture}_{people}_{kind}.tflite") for kind in job["kinds"]]
        calls = [lambda network=network, batch=batch: toolbox.probabilities(network, torch.from_numpy(batch))]
        calls += [lambda run=run, batch=batch: run(batch) for run in files]
        theirs, *ours = 1000 * np.median([[_seconds(call) for call in calls] for _ in range(job["rounds"])], axis=0)
        cells = " | ".join(f"{each:.1f} | {theirs / each:.1f}" for each in ours)
        print(f"| `{architecture}` | {people} x {frames} | {theirs:.1f} | {cells} |")


def training(folder, job):
    """One training step for each line of input, answered with its seconds, so that the caller can take turns."""
    network = toolbox.network_of(toolbox.model_config(job["architecture"], "nturgb+d", 60)).train()
    optimizer = toolbox.published_optimizer(network)
    for line in sys.stdin:
        batch = torch.randn(json.loads(line))
        step = _seconds(lambda batch=batch: toolbox.training_step(network, optimizer, batch, torch.arange(len(batch))))
        print(step, flush=True)


if __name__ == "__main__":
    torch.set_num_threads(1)
    task, folder, job = sys.argv[1], Path(sys.argv[2]), json.loads(sys.argv[3])
    if job.get("ctrgcn"):
        sys.path.insert(0, job["ctrgcn"])
        import_module("models")  # It registers CTRGCN.
    {each.__name__: each for each in (checkpoints, hands, speed, training)}[task](folder, job)
