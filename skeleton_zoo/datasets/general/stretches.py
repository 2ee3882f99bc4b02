"""Finding the stretches of a long or loosely labelled recording on `BODY` that show one action, by rule."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from skeleton_zoo.datasets.general.actions import IDLE
from skeleton_zoo.skeletons import Clip
from skeleton_zoo.skeletons.builtin import BODY
from skeleton_zoo.skeletons.frames import fill_gaps

_SECONDS = 4.0


def _frames(clip: Clip, seconds: float) -> int:
    return round(seconds * (clip.fps or 30))


def _both(points: np.ndarray, part: str) -> np.ndarray:
    return points[:, [BODY.index(f"left_{part}"), BODY.index(f"right_{part}")]]


def windows(clip: Clip, every: float = 3.0) -> Iterator[Clip]:
    """Four seconds at a time, about `every` seconds apart. A clip that is hardly longer stays whole."""
    length = _frames(clip, _SECONDS)
    if clip.frames < 1.25 * length:
        yield clip
        return
    for start in np.linspace(0, clip.frames - length, 1 + max(1, (clip.frames - length) // _frames(clip, every))):
        yield clip[int(start) : int(start) + length]


def _around_peaks(clip: Clip, signal: np.ndarray, seconds: float) -> Iterator[Clip]:
    from scipy.signal import find_peaks

    half = _frames(clip, seconds / 2)
    for peak in find_peaks(signal, prominence=0.5 * np.ptp(signal), distance=half)[0]:
        yield clip[max(peak - half, 0) : peak + half]


def kicks(clip: Clip) -> Iterator[Clip]:
    """The moments at which one foot is highest above the other."""
    return _around_peaks(clip, np.ptp(_both(clip.points[0], "ankle")[..., 1], axis=1), 2)


def _hand_to_head(clip: Clip) -> np.ndarray:
    """In each frame, how far the nearer hand is from the head, in torsos."""
    points = fill_gaps(clip.points[0])
    torso = np.median(np.linalg.norm(_both(points, "shoulder") - _both(points, "hip"), axis=-1))
    return np.asarray(np.linalg.norm(_both(points, "wrist") - points[:, :1], axis=-1).min(axis=1) / torso)


def sips(clip: Clip) -> Iterator[Clip]:
    """The moments at which a hand comes to the head."""
    return _around_peaks(clip, -_hand_to_head(clip), _SECONDS)


def has_hand_at_head(clip: Clip) -> bool:
    return bool(np.mean(_hand_to_head(clip) < 0.6) > 0.5)


def down_and_up(clip: Clip) -> Iterator[Clip]:
    """One repetition of sitting and standing, as its two halves."""
    height = _both(fill_gaps(clip.points[0]), "hip")[..., 1].mean(axis=1)
    turn = int(np.abs(height - (height[0] + height[-1]) / 2).argmax())
    labels = ("stand up", "sit down") if height[turn] > height[0] else ("sit down", "stand up")
    if 0.25 < turn / clip.frames < 0.75:
        yield clip[: turn + 1].replace(label=labels[0])
        yield clip[turn:].replace(label=labels[1])


@dataclass(frozen=True)
class _Posture:
    """A filmed body in each frame, with the estimator's stray frames smoothed away. Lengths are in torsos."""

    shoulders: np.ndarray
    hips: np.ndarray
    lean: np.ndarray
    """The torso's degrees from upright."""
    thighs: np.ndarray
    """How far the knees are below the hips."""
    size: np.ndarray
    seen: np.ndarray
    """Whether both shoulders and both hips are in view."""

    @classmethod
    def of(cls, clip: Clip) -> "_Posture | None":
        from scipy.ndimage import median_filter

        seen = _both(clip.seen[0], "shoulder").all(axis=1) & _both(clip.seen[0], "hip").all(axis=1)
        if seen.mean() < 0.4:
            return None
        points = median_filter(fill_gaps(clip.points[0, ..., :2]), (5, 1, 1), mode="nearest")
        shoulders, hips, knees = (_both(points, part).mean(axis=1) for part in ("shoulder", "hip", "knee"))
        spine = shoulders - hips
        length = np.linalg.norm(spine, axis=1)
        torso = np.quantile(length, 0.8) + 1e-6
        lean = np.degrees(np.arctan2(np.abs(spine[:, 0]), spine[:, 1]))
        return cls(
            shoulders / torso,
            hips / torso,
            lean,
            (hips - knees)[:, 1] / (length + 1e-6),
            length / torso,
            np.asarray(seen),
        )


def _ends(values: np.ndarray) -> tuple[float, float]:
    count = max(len(values) // 6, 1)
    with warnings.catch_warnings(action="ignore"):  # Knees that are never seen.
        return float(np.median(values[:count])), float(np.median(values[-count:]))


def everyday_label(clip: Clip) -> str | None:
    """What someone who does not fall is doing before a fixed camera, where that is plain."""
    if (body := _Posture.of(clip)) is None:
        return None
    strays = max(np.ptp(body.shoulders, axis=0).max(), np.ptp(body.hips, axis=0).max())
    if strays < 0.5 and np.ptp(body.size) < 0.25:
        return IDLE
    lean, thighs, height = _ends(body.lean), _ends(body.thighs), _ends(body.shoulders[:, 1])
    drop = height[0] - height[1]
    if lean[0] < 35 and lean[1] > 65 and drop > 0.3 and not thighs[1] > 0.5:
        return "lie down"
    if thighs[0] > 0.55 and thighs[1] < 0.3 and drop > 0.2 and max(lean) < 40:
        return "sit down"
    if thighs[1] > 0.55 and thighs[0] < 0.3 and drop < -0.2 and max(lean) < 40:
        return "stand up"
    return None


def scene_label(clip: Clip, ending: str) -> str:
    """What someone does in a scene where, if they are on their feet at all, they go on to `ending`.

    So fidgeting, turning over in bed and a track that is broken are all idle.
    """
    if (body := _Posture.of(clip)) is None:
        return IDLE
    on_foot = body.seen & (body.lean < 30) & ~(body.thighs < 0.55)  # Knees that are never seen do not count against it.
    if on_foot.sum() < _frames(clip, 0.4):
        return IDLE
    lean, thighs = _ends(body.lean)[1], _ends(body.thighs)[1]
    if ending == "lie down" and lean > 55:
        return ending
    sizes, across = np.quantile(body.size[on_foot], (0.1, 0.9)), np.quantile(body.hips[on_foot, 0], (0.1, 0.9))
    travels = sizes[1] > 1.25 * sizes[0] or np.ptp(across) > 0.8
    if np.isnan(thighs):
        return IDLE
    if ending != "walk" and lean < 55 and (thighs < 0.4 or (travels and ending == "sit down")):
        return "sit down"
    return "walk" if travels else IDLE


def the_fall(clip: Clip) -> tuple[Clip, Clip | None] | None:
    """The seconds around the steepest drop, and any time on the floor after. None if the joints show no fall."""
    if (body := _Posture.of(clip)) is None:
        return None
    height, lag = body.shoulders[:, 1], min(_frames(clip, 1), clip.frames - 1)
    if lag < 4:
        return None
    middle = int((height[:-lag] - height[lag:]).argmax()) + lag // 2
    start = max(min(middle - _frames(clip, _SECONDS / 2), clip.frames - _frames(clip, _SECONDS)), 0)
    span = slice(start, start + _frames(clip, _SECONDS))
    (before, after), lean = _ends(height[span]), _ends(body.lean[span])
    if before - after < 0.7 and lean[1] - lean[0] < 40:
        return None
    landed = middle + lag
    return clip[span], clip[landed:] if clip.frames - landed > lag else None
