"""Preparing a clip as the toolboxes PYSKL and MMAction2 do, for the models that they trained."""

from dataclasses import dataclass

import numpy as np

from skeleton_zoo._util.messages import unknown_name
from skeleton_zoo.skeletons.clip import Clip
from skeleton_zoo.skeletons.frames import fill_gaps
from skeleton_zoo.skeletons.layout import Layout
from skeleton_zoo.skeletons.mapping import joint_map, point_map

NORMALIZATIONS = ("body", "picture", "box", "none")
NTU_PICTURE = (1920, 1080)
_TEST_SEED = 255  # MMAction2's, so that the same frames are drawn.
_UNSEEN_SCORE = 0.01
# From the hips to the shoulders: in metres, and as a share of the picture's height for someone 3 m from NTU's camera.
_TORSO_METRES, _TORSO_SHARE = 0.5, 0.16
_HAND_SHARE = 0.2
_LEAST_BOX = 10  # PYSKL leaves a smaller box as it is, and so coordinates from 0 to 1.


@dataclass(frozen=True)
class ToolboxInput:
    """The part of an input spec that a checkpoint brings.

    Each joint has its normalised coordinates; then its score, with `scores`; then, with `motion`, how all of those
    change on the way to the recording's next frame.
    """

    normalization: str
    """"body" centres and turns the first frame's 3-D body. "picture" takes the picture's edges to -1 and 1, and "box"
    those of the box around the clip's joints."""
    picture: tuple[float, float] = NTU_PICTURE
    """Width and height."""
    scores: bool = False
    motion: bool = False
    metres: bool = False
    """Whether the weights are known to need 3-D points in metres."""

    def __post_init__(self) -> None:
        if self.normalization not in NORMALIZATIONS:
            raise unknown_name("normalization", self.normalization, NORMALIZATIONS)
        size = np.asarray(self.picture)
        if size.shape != (2,) or size.dtype.kind not in "iuf" or not ((size > 0) & np.isfinite(size)).all():
            raise ValueError(f"picture is a width and a height, such as {NTU_PICTURE}, not {self.picture!r}.")
        object.__setattr__(self, "picture", tuple(size.tolist()))  # JSON gives a list.

    def check(self, layout: Layout) -> None:
        """Refuse a layout that this normalisation means nothing for."""
        if self.normalization == "body" and (layout.dims != 3 or len(layout.joints) < 9):
            raise ValueError(f"normalization='body' needs at least 9 joints in 3-D, not {layout}.")
        if self.normalization in ("picture", "box") and layout.dims != 2:
            raise ValueError(f"normalization={self.normalization!r} needs 2-D joints, not {layout}.")

    def channels(self, dims: int) -> int:
        return (dims + self.scores) * (1 + self.motion)

    def tracks(self, clip: Clip, layout: Layout, people: int) -> tuple[np.ndarray, np.ndarray]:
        """The clip's points and scores in `layout`, at every frame, for up to `people`. A missing joint is NaN."""
        points, scores = _mapped(clip, layout)
        present = np.flatnonzero(~np.isnan(points[..., 0]).all(axis=(1, 2)))
        if len(present) > people:
            movement = [np.nansum(np.abs(np.diff(points[person], axis=0))) for person in present]
            present = np.sort(present[np.argsort(movement)[::-1][:people]])
        points, scores = points[present], scores[present]
        is_foreign = clip.layout.joints != layout.joints or bool(clip.convention and clip.convention.estimator)
        return self._in_usual_units(points, layout, is_foreign) if len(points) else points, scores

    def _in_usual_units(self, points: np.ndarray, layout: Layout, is_foreign: bool) -> np.ndarray:
        """The toolboxes take units and the picture's size on trust. Where they cannot be right, a body is resized."""
        if self.normalization == "box" and is_foreign and max(self.picture) <= _LEAST_BOX:
            # Such weights never saw a normalised box, which is what a video's pixels would become.
            size = np.nanmedian(np.fmax.reduce(np.fmax.reduce(points, axis=2) - np.fmin.reduce(points, axis=2), axis=2))
            return self._centred(points, _HAND_SHARE * self.picture[1] / (size or 1))
        if not (torso := _torso(points, layout)):
            return points
        if self.metres and not 0.1 < torso / _TORSO_METRES < 10:
            return points * np.float32(_TORSO_METRES / torso)
        usual = _TORSO_SHARE * self.picture[1]
        if self.normalization == "picture" and (is_foreign or not 0.03 < torso / usual < 30):
            return self._centred(points, usual / torso)
        return points

    def _centred(self, points: np.ndarray, scale: float) -> np.ndarray:
        return np.asarray((points - np.nanmean(points, axis=(0, 1, 2))) * scale + np.divide(self.picture, 2))

    def features(self, points: np.ndarray, scores: np.ndarray, people: int) -> np.ndarray:
        """Tracks as (people, frames, joints, channels), before any frames are drawn."""
        seen = ~np.isnan(points[..., :1])
        values = np.where(seen, points, 0)
        if self.normalization in ("body", "box"):
            # The one who is in most frames goes first, and only those frames count.
            order = np.argsort(-seen.any(axis=(2, 3)).sum(axis=1), kind="stable")
            kept = seen[order[0]].any(axis=(1, 2))
            values, scores, seen = (array[order][:, kept] for array in (values, scores, seen))
        if self.normalization == "body":
            values = _aligned(values) * seen
        elif self.normalization == "picture":
            values = values / (np.array(self.picture, np.float32) / 2) - 1
        elif self.normalization == "box":
            low, high = values[seen[..., 0]].min(axis=0), values[seen[..., 0]].max(axis=0)
            values = (2 * values - high - low) / (high - low) * seen if (high - low > _LEAST_BOX).all() else values
        channels = np.concatenate([values, scores[..., None]], axis=3) if self.scores else values
        if self.motion:
            change = np.zeros_like(channels)
            change[:, :-1] = np.diff(channels, axis=1)
            if self.scores:
                change[:, :-1, :, -1] = (scores[:, 1:] + scores[:, :-1]) / 2
            channels = np.concatenate([channels, change], axis=3)
        return np.pad(channels.astype(np.float32), [(0, people - len(channels)), (0, 0), (0, 0), (0, 0)])

    def samplings(self, clip: Clip, layout: Layout, people: int, frames: int, count: int = 1) -> np.ndarray:
        """(count, people, frames, joints, channels), the same at every call; zeros if nobody is seen."""
        points, scores = self.tracks(clip, layout, people)
        if not len(points):
            return np.zeros((count, people, frames, len(layout.joints), self.channels(layout.dims)), np.float32)
        features = self.features(points, scores, people)
        length, random = features.shape[1], np.random.RandomState(_TEST_SEED)
        starts = [number * max(length, count) // count for number in range(count)]
        return np.stack([features[:, drawn_frames(length, frames, start, random)] for start in starts])


def drawn_frames(length: int, frames: int, start: int, random: np.random.RandomState) -> np.ndarray:
    """A frame from each of `frames` parts of a clip. A shorter clip plays in a loop, from `start`."""
    if length < frames:
        return (start + np.arange(frames)) % length
    if length < 2 * frames:
        skipped_before = random.choice(frames + 1, length - frames, replace=False)
        return np.arange(frames) + np.searchsorted(np.sort(skipped_before), np.arange(frames), side="right")
    bounds = np.arange(frames + 1) * length // frames
    return bounds[:-1] + random.randint(np.diff(bounds))


def _mapped(clip: Clip, layout: Layout) -> tuple[np.ndarray, np.ndarray]:
    points, missing = clip.points, ~clip.seen
    scores = clip.seen.astype(np.float32) if clip.scores is None else np.nan_to_num(clip.scores)
    # A reader hides joints with low scores, whereas these models were given every guess, with its score.
    if (hidden := missing & (scores > _UNSEEN_SCORE)).any():
        points = np.where(hidden[..., None], [fill_gaps(person) for person in points], points)
        missing = np.isnan(points[..., 0])
    poses = np.nan_to_num(points).reshape(*points.shape[:2], -1) @ point_map(clip.layout, layout)
    mapped = poses.reshape(*points.shape[:2], len(layout.joints), layout.dims)
    sources = np.abs(joint_map(clip.layout, layout)).T
    lost = (missing @ sources > 0) | ~sources.any(axis=0)
    mapped[lost] = np.nan
    return mapped, np.where(lost, 0, scores @ (sources / np.maximum(sources.sum(axis=0), 1)))


def _torso(points: np.ndarray, layout: Layout) -> float | None:
    """The usual distance from a hip to its shoulder, or one from the width of the shoulders where no hip is seen."""
    for ends, factor in ((("*_hip", "*_shoulder"), 1.0), (("left_shoulder", "right_shoulder"), 1.5)):
        pairs = [[end.replace("*", side) for end in ends] for side in ("left", "right")]
        if {joint for pair in pairs for joint in pair} <= set(layout.joints):
            spans = [points[:, :, layout.index(a)] - points[:, :, layout.index(b)] for a, b in pairs]
            lengths = np.linalg.norm(spans, axis=-1)
            if (lengths > 0).any():
                return factor * float(np.median(lengths[lengths > 0]))
    return None


def _aligned(points: np.ndarray) -> np.ndarray:
    """About the first pose's spine, which then points along z, with the shoulders along x.

    The toolboxes pick these joints by their places in NTU's order, whatever the layout.
    """
    first = points[0, 0].astype(np.float64)
    centre = first[1 if len(first) == 25 else -1]
    first = (first - centre) * first.any(axis=1, keepdims=True)
    upright = _turn(first[1] - first[0], (0, 0, 1))
    return np.asarray((points - centre) @ (_turn(upright @ (first[8] - first[4]), (1, 0, 0)) @ upright).T)


def _turn(vector: np.ndarray, onto: tuple[int, int, int]) -> np.ndarray:
    """The shortest rotation that takes a vector's direction to another, by Rodrigues' formula."""
    axis = np.cross(vector, onto)
    if np.abs(axis).sum() < 1e-6:
        return np.eye(3)
    angle = np.arctan2(np.linalg.norm(axis), vector @ onto)
    cross = np.cross(np.eye(3), axis / np.linalg.norm(axis))
    return np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross
