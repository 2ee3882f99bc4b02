"""Telling a sensor's depth from a pose estimator's guess at it."""

from skeleton_zoo.skeletons.layout import Layout

_MEASURED = {"pelvis", "spine", "lower_spine", "spine_shoulder", "neck", "head"}


def has_estimated_depth(layout: Layout) -> bool:
    """Whether a layout's third coordinate is a guess from one picture, as MediaPipe's is.

    Depth sensors and motion capture give a body joints along its spine. Estimators that mark what shows in a picture
    give it none. A hand alone could be either, and keeps its depth.
    """
    joints = set(layout.joints)
    return layout.dims == 3 and not joints & _MEASURED and bool(joints & {"left_shoulder", "right_shoulder"})
