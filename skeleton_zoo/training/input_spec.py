"""What a user's clips say about the input that their model should take."""

from typing import Any

import numpy as np

from skeleton_zoo._util.messages import unknown_name
from skeleton_zoo.blueprint import Blueprint
from skeleton_zoo.datasets.dataset import Dataset
from skeleton_zoo.models.blueprints import adapt
from skeleton_zoo.skeletons.centring import joints_in
from skeleton_zoo.skeletons.convention import Convention
from skeleton_zoo.skeletons.depth import has_estimated_depth
from skeleton_zoo.skeletons.frames import USUAL_FPS, trim
from skeleton_zoo.skeletons.motion import LEAST_MOTION, motion
from skeleton_zoo.skeletons.preparation import prepare_clip

_SHORTEST_WINDOW = 0.3  # Seconds. Single photographs of a pose would otherwise leave live use no window.


def fitted_to(source: Blueprint, dataset: Dataset, idle_class: str | None = None) -> Blueprint:
    """The blueprint for a dataset's classes, layout, number of people, duration and joints in view."""
    dims = min(2 if has_estimated_depth(clip.layout) else clip.layout.dims for clip in dataset)
    blueprint = adapt(source, dataset.classes, dataset.layout.replace(dims=dims), people=2, depth_optional=False)
    if idle_class is not None:
        if idle_class not in dataset.classes:
            raise unknown_name("class", idle_class, dataset.classes)
        blueprint = adapt(blueprint, idle_class=idle_class)
    spec, labels = blueprint.spec, dataset.labels()
    seen, has_partner, motions, seconds = np.zeros(spec.shape[2], bool), [], [], []
    for clip in dataset:
        points = prepare_clip(spec, clip)
        seen |= joints_in(points).any(axis=0)
        has_partner.append(points[1].any())
        motions.append(motion(points[None], spec.layout, clip.frames)[0])
        seconds.append(trim(clip.points).shape[1] / (clip.fps or USUAL_FPS))
    actions = [label for label in np.unique(labels) if dataset.classes[label] != spec.idle_class] or [labels[0]]
    # A partner counts if some action usually has one; a passer-by in a few clips does not.
    paired = any(np.mean(np.array(has_partner)[labels == label]) > 0.5 for label in actions)
    options: dict[str, Any] = {
        "people": 2 if paired else 1,
        "duration": round(max(float(np.median(np.array(seconds)[np.isin(labels, actions)])), _SHORTEST_WINDOW), 2),
        "held_poses": any(np.median(np.array(motions)[labels == label]) < 1.5 * LEAST_MOTION for label in actions),
        "windowed": True,
        "longest": round(1.25 * float(np.quantile(seconds, 0.98)), 2),
        "convention": Convention.shared(clip.convention for clip in dataset),
    }
    if "unseen_joints" in blueprint.settings:
        options["unseen_joints"] = [
            joint for joint, in_view in zip(spec.layout.joints, seen, strict=True) if not in_view
        ]
    return adapt(blueprint, **options)
