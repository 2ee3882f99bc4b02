"""One person standing, written out by joint name, for any body layout."""

import numpy as np

# Metres toward the person's left, upward, and ahead of them. The first part of a name that is listed counts.
_PLACES = {
    "hand_tip": (0.31, 0.72, 0.12),
    "hand": (0.3, 0.79, 0.1),
    "foot_index": (0.12, 0.02, 0.15),
    "index": (0.3, 0.77, 0.12),
    "pinky": (0.3, 0.78, 0.08),
    "thumb": (0.28, 0.79, 0.13),
    "wrist": (0.29, 0.86, 0.08),
    "forearm": (0.27, 0.95, 0.05),
    "elbow": (0.24, 1.12, 0),
    "spine_shoulder": (0, 1.4, 0),
    "shoulder": (0.18, 1.4, 0),
    "hip": (0.1, 0.92, 0),
    "knee": (0.11, 0.5, 0.02),
    "ankle": (0.12, 0.08, 0),
    "heel": (0.12, 0.03, -0.04),
    "foot": (0.12, 0.03, 0.1),
    "toe": (0.12, 0.02, 0.15),
    "eye": (0.03, 1.66, 0.07),
    "ear": (0.07, 1.63, 0),
    "mouth": (0.02, 1.58, 0.08),
    "nose": (0, 1.62, 0.09),
    "head": (0, 1.63, 0),
    "upper_neck": (0, 1.53, 0),
    "neck": (0, 1.43, 0),
    "lower_spine": (0, 1.05, 0),
    "spine": (0, 1.17, 0),
    "pelvis": (0, 0.92, 0),
    "root": (0, 0.92, 0),
    "belly": (0, 1.15, 0),
    "chest": (0, 1.25, 0),
    "thorax": (0, 1.4, 0),
    "collar": (0.07, 1.41, 0),
    "face": (0.03, 1.6, 0.07),
}


def pose_of(layout):
    """The person, three metres from the camera and facing it, as (joints, dims) in the layout's own axes."""
    rows = []
    for joint in layout.joints:
        side, up, ahead = next(place for part, place in _PLACES.items() if part in joint)
        right = 0.5 + (side if "left" in joint else -side)  # Their left is on the right of the picture.
        along = {"right": right, "left": -right, "up": up, "down": -up, "away": 3 - ahead, "toward": ahead - 3}
        rows.append([along[axis] for axis in layout.axes[: layout.dims]])
    return np.array(rows)
