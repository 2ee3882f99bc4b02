"""What a checkpoint's official name and its configuration say, where its weights are silent."""

import ast
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from skeleton_zoo.datasets.benchmarks.ntu_classes import CLASSES as NTU_CLASSES
from skeleton_zoo.models.families.graph_blocks import NTU_INPUT

Facts = dict[str, Any]
"""Any of `layout`, `stream`, `classes`, `strides`, the fields of `ToolboxInput` and those of the input spec."""

SHORT_STREAMS = {"j": "joint", "b": "bone", "jm": "joint_motion", "bm": "bone_motion"}
_MOST = 1000  # Frames or people that a file may ask for by itself.
_LAYOUTS = {"nturgb+d": "kinect25", "coco": "coco17", "openpose": "openpose18", "handmp": "hand21"}
_MMACTION2 = re.compile(r"_8xb16-((?:joint|bone)(?:-motion)?)-u100-80e_ntu(60|120)-xsub-keypoint-([23]d)")
_PYSKL = re.compile(r"(vanilla)?_ntu(60|120)_x(?:sub|view|set)_(3dkp|hrnet)[/_-](jm|bm|j|b)$")
_GESTURES = """Doing other things, Drumming Fingers, No gesture, Pulling Hand In, Pulling Two Fingers In,
    Pushing Hand Away, Pushing Two Fingers Away, Rolling Hand Backward, Rolling Hand Forward, Shaking Hand,
    Sliding Two Fingers Down, Sliding Two Fingers Left, Sliding Two Fingers Right, Sliding Two Fingers Up, Stop Sign,
    Swiping Down, Swiping Left, Swiping Right, Swiping Up, Dislike, Like, Turning Hand Clockwise,
    Turning Hand Counterclockwise, Zooming In With Full Hand, Zooming In With Two Fingers, Zooming Out With Full Hand,
    Zooming Out With Two Fingers, Call, Fist, Four, Mute, OK, One, Palm, Peace, Rock, Three-Middle, Three-Left, Two Up,
    No Gesture"""
# The model of PYSKL's gesture demo. Its batch statistics are those of coordinates from 0 to 1.
_HAGRID: Facts = {"layout": "hand21", "stream": "joint", "classes": [name.strip() for name in _GESTURES.split(",")]}
_HAGRID |= {"frames": 10, "people": 1, "normalization": "box", "picture": (1, 1), "duration": 0.5, "held_poses": True}


def from_name(path: Path) -> Facts:
    """PYSKL's files are called j.pth, b.pth, jm.pth and bm.pth, so their folder's name counts too."""
    if path.stem == "hagrid":
        return dict(_HAGRID)
    if found := _MMACTION2.search(path.stem):
        stream, count, in_3d = found[1].replace("-", "_"), found[2], found[3] == "3d"
    elif found := _PYSKL.search(f"{path.absolute().parent.name}/{path.stem}"):
        if found[1]:
            raise ValueError(f"{path} takes clips padded to 300 frames, which is not supported; use stgcn_pyskl's.")
        stream, count, in_3d = SHORT_STREAMS[found[4]], found[2], found[3] == "3dkp"
    else:
        return {"stream": SHORT_STREAMS[path.stem]} if path.stem in SHORT_STREAMS else {}
    kind = (
        {"layout": "kinect25", "normalization": "body"} if in_3d else {"layout": "coco17", "normalization": "picture"}
    )
    return {**NTU_INPUT, **kind, "stream": stream, "classes": NTU_CLASSES[: int(count)]}


def from_config(text: str, blocks: int) -> Facts:
    """A checkpoint from training has its configuration as Python, which is parsed here and never run."""
    facts: Facts = {}
    with suppress(SyntaxError, ValueError, TypeError, LookupError, RecursionError, MemoryError):
        for step in map(_literals, ast.walk(ast.parse(text))):
            match step:
                case {"type": "GenSkeFeat", "feats": [str(short)]} if short in SHORT_STREAMS:
                    facts["stream"] = SHORT_STREAMS[short]
                case {"layout": str(name)} if name in _LAYOUTS:
                    facts["layout"] = _LAYOUTS[name]
                case {"type": "UniformSampleFrames" | "UniformSample", "clip_len": int(frames)} if frames <= _MOST:
                    facts["frames"] = frames
                case {"type": "FormatGCNInput", "num_person": int(people)} if people <= _MOST:
                    facts["people"] = people
                case {"type": "PreNormalize3D"} if len(step) == 1:
                    facts["normalization"] = "body"
                case {"type": "PreNormalize2D"}:
                    facts["normalization"] = "box" if step.get("mode") == "auto" else "picture"
                    facts |= {"picture": step["img_shape"][::-1]} if "img_shape" in step else {}
                case {"down_stages": [*halving]}:
                    facts["strides"] = [1 + (block in halving) for block in range(1, blocks + 1)]
    return facts


def _literals(node: ast.AST) -> dict[str | None, Any]:
    """The arguments of a call such as dict(type="STGCN"), as far as they are plain values."""
    values = {}
    for keyword in node.keywords if isinstance(node, ast.Call) else ():
        with suppress(ValueError):
            values[keyword.arg] = ast.literal_eval(keyword.value)
    return values
