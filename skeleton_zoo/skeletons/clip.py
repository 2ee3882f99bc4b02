"""One recording of one or more skeletons."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from skeleton_zoo.skeletons.builtin import as_layout
from skeleton_zoo.skeletons.convention import Convention
from skeleton_zoo.skeletons.layout import Layout

_LONGEST_ROOT_BONE = 1.5  # Times the longest bone in view, which may be foreshortened.


class Clip:
    """One recording.

    `points` is float32 (people, frames, joints, 2 or 3) in the source's own axes and units; the people axis may be
    left out. NaN marks a missing joint, and all-zero joints are read the same way, except for the root of centred
    data. `source` names the file in messages. Clips cut from one video share a `recording`. `scores` are the
    estimator's confidences (people, frames, joints), and `convention` says how the file was read.
    """

    def __init__(
        self,
        points: ArrayLike,
        layout: Layout | str,
        *,
        fps: float | None = None,
        label: str | None = None,
        subject: str | int | None = None,
        source: str | None = None,
        recording: str | None = None,
        scores: ArrayLike | None = None,
        convention: Convention | None = None,
    ) -> None:
        self.label, self.subject, self.source, self.recording = label, subject, source, recording
        layout = as_layout(layout)
        try:
            array = np.array(points, dtype=np.float32, order="C")
        except (TypeError, ValueError) as error:
            raise ValueError(
                f"{self.name} must be an array of numbers, with the same joints in every frame."
            ) from error
        array = array[None] if array.ndim == 3 else array
        if array.size == 0:
            raise ValueError(f"{self.name} is empty: it has no frames.")
        if array.ndim != 4 or array.shape[-1] not in (2, 3):
            raise ValueError(f"{self.name} must be (people, frames, joints, 2 or 3), not {np.shape(points)}.")
        if array.shape[2] != len(layout.joints):
            raise ValueError(f"{self.name} has {array.shape[2]} joints, but {layout.name} has {len(layout.joints)}.")
        if fps is not None and not 0 < fps < np.inf:
            raise ValueError(f"{self.name} needs a frame rate above zero, not {fps}.")
        self.layout = layout.replace(dims=array.shape[-1])
        self.fps = None if fps is None else float(fps)
        self.points = mark_missing(array, self.layout)
        self.convention = convention or Convention()
        self.scores = None if scores is None else np.array(scores, np.float32, ndmin=3)
        if self.scores is not None and self.scores.shape != array.shape[:3]:
            raise ValueError(f"{self.name} needs a score for each joint, {array.shape[:3]}, not {self.scores.shape}.")

    @property
    def name(self) -> str:
        """What messages call this clip."""
        return self.source or "The clip"

    @property
    def people(self) -> int:
        return self.points.shape[0]

    @property
    def frames(self) -> int:
        return self.points.shape[1]

    @property
    def seen(self) -> np.ndarray:
        """Booleans (people, frames, joints): which joints are not missing."""
        return ~np.isnan(self.points[..., 0])

    def replace(self, **changes: Any) -> "Clip":
        """A copy with other `points`, another `label`, or any other field changed."""
        if "points" in changes and (1, *np.asarray(changes["points"]).shape[:-1])[-3:] != self.points.shape[:3]:
            changes.setdefault("scores", None)  # They were those of other people, frames or joints.
        return Clip(**(vars(self) | changes))

    def __getitem__(self, frames: slice) -> "Clip":
        """A stretch of frames, as in `clip[30:90]`."""
        if not isinstance(frames, slice):
            raise TypeError("A clip takes a stretch of frames, as in clip[30:90]; clip.points has single ones.")
        fps = self.fps and self.fps / abs(frames.step or 1)
        scores = None if self.scores is None else self.scores[:, frames]
        return self.replace(points=self.points[:, frames], scores=scores, fps=fps)

    __iter__ = None  # Or Python would take `__getitem__` for a way through a sequence.

    def __repr__(self) -> str:
        label = "" if self.label is None else f", label={self.label!r}"
        return f"Clip({self.people} x {self.frames} frames, {self.layout.name}, {self.layout.dims}-D{label})"

    def _repr_mimebundle_(self, **_: Any) -> Any:
        from skeleton_zoo.plot.notebook import clip_bundle

        return clip_bundle(self)


def with_scores(points: np.ndarray, scores: np.ndarray | None) -> np.ndarray:
    """Each joint's coordinates and then its score, so that both are cut and reordered as one. Unscored joints get 1."""
    scores = ~np.isnan(points[..., 0]) if scores is None else scores
    return np.concatenate([points, scores[..., None]], axis=-1, dtype=np.float32)


def mark_missing(points: np.ndarray, layout: Layout) -> np.ndarray:
    if points.all() and np.isfinite(points).all():
        return points
    # A product adds up the short last axis far faster than a reduction does.
    size = (np.abs(points).reshape(-1, layout.dims) @ np.ones(layout.dims, np.float32)).reshape(points.shape[:-1])
    zero = size == 0
    missing = zero | ~np.isfinite(size)
    for root in layout.roots:
        for person in np.flatnonzero(zero[..., root].any(axis=1)):
            missing[person, _frames_centred_on(root, points[person], ~missing[person], layout), root] = False
    points[missing] = np.nan
    return points


def _frames_centred_on(root: int, points: np.ndarray, seen: np.ndarray, layout: Layout) -> np.ndarray:
    """The frames in which a root joint at zero is the origin of centred data rather than a missing joint."""
    none = np.zeros(len(points), bool)
    neighbours = [a + b - root for a, b in layout.bones if root in (a, b)]
    if seen[:, root].any() or not neighbours:
        return none
    # A pelvis below the edge of the picture is zero throughout too, but then the hips are unseen, or further from
    # zero than a bone could reach.
    attached = np.flatnonzero(2 * seen[:, neighbours].sum(axis=1) >= len(neighbours))
    if not len(attached):
        return none
    frame = attached[seen[attached].sum(axis=1).argmax()]
    pose, visible = points[frame].astype(np.float64), seen[frame]
    bones = np.array(layout.bones)
    bones = bones[visible[bones].all(axis=1)]
    spans = pose[bones[:, 0]] - pose[bones[:, 1]] if len(bones) else np.ptp(pose[visible], axis=0, keepdims=True)
    longest = np.linalg.norm(spans, axis=1).max()
    if longest and np.linalg.norm(pose[neighbours][visible[neighbours]], axis=1).min() > _LONGEST_ROOT_BONE * longest:
        return none
    return seen.any(axis=1) & (points[:, root] == 0).all(axis=1)
