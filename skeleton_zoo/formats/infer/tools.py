"""What the tools that write pose files fix, and the keys by which their JSON is known."""

from typing import Any, NamedTuple

from skeleton_zoo.formats.limits import MAX_NESTING
from skeleton_zoo.skeletons.layout import IMAGE_AXES, WORLD_AXES


class Tool(NamedTuple):
    """`layout` is what it writes for that many joints, and `axes` hold for its 2-D points, or else its 3-D ones."""

    name: str | None = None
    keys: tuple[str, ...] = ()
    layout: str | None = None
    min_score: float | None = None
    axes: tuple[str, ...] | None = IMAGE_AXES


TOOLS = {
    "openpose": Tool("OpenPose", ("pose_keypoints_2d", "pose_keypoints"), "openpose25", min_score=0.05),
    "mmpose": Tool("MMPose", ("keypoint_scores",)),
    "alphapose": Tool("AlphaPose or COCO", ("image_id",)),
    "ultralytics": Tool("Ultralytics", ("box class confidence",), "coco17"),
    "movenet": Tool("MoveNet MultiPose", (), "coco17"),
    "ml5": Tool("ml5", ("xs",), "coco17"),
    "mediapipe": Tool("MediaPipe", ("pose_landmarks", "pose_world_landmarks", "presence"), "mediapipe33"),
    "deeplabcut": Tool("DeepLabCut", min_score=0.6),
    "sleap": Tool("SLEAP", min_score=0),  # It has blanked the points that it doubts.
    "trc": Tool("TRC", axes=WORLD_AXES),
}
NO_TOOL = Tool(axes=None)


def tool_of(data: Any, depth: int = 0) -> str | None:
    """The tool whose keys the first entries of parsed JSON have."""
    if depth > MAX_NESTING or not isinstance(data, list | dict):
        return None
    if isinstance(data, list):
        inner = data[:: 1 + len(data) // 8] if depth < 2 else data[:1]
    elif found := [name for name, tool in TOOLS.items() for keys in tool.keys if data.keys() >= set(keys.split())]:
        return found[0]
    else:
        inner = list(data.values())[:16]
    return next(filter(None, (tool_of(item, depth + 1) for item in inner)), None)
