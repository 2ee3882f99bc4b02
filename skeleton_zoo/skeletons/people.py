"""Following people from frame to frame, and choosing who matters."""

import numpy as np

from skeleton_zoo.skeletons.centring import centred
from skeleton_zoo.skeletons.frames import fill_gaps

_STILL = 0.005  # Of the most active person's motion. The stillest partner in SBU has 0.014.
_AT_REST = 0.15  # In body sizes: the movement of the limbs that being there counts for. A wave has 0.6.
_FAR_LARGER, _FAR_SMALLER = 1.5, 0.35  # Ratios of sizes. A small child is half as large as an adult.
_MOST_FRAMES_TESTED = 256


def _mean_of_seen(values: np.ndarray, axis: int) -> np.ndarray:
    """`nanmean`, without its warning where nothing is seen."""
    count = (~np.isnan(values)).sum(axis=axis)
    return np.nansum(values, axis=axis) / np.where(count, count, np.nan).astype(np.float32)


def track(values: np.ndarray, dims: int | None = None) -> np.ndarray:
    """Reorder the slots of (people, frames, joints, coordinates) frame by frame, so that each follows one person.

    Values after the first `dims` of a joint, such as its score, only go along.
    """
    points, (slots, frames) = values[..., :dims], values.shape[:2]
    if slots == 1:
        return values
    # Joints last, so that the reductions over them run along whole rows.
    columns = np.ascontiguousarray(points.swapaxes(2, 3))
    centres = _mean_of_seen(columns, axis=3)
    present = ~np.isnan(centres[..., 0])
    doubtful = (present[:, 1:] != present[:, :-1]).any(axis=0)
    own_step = np.abs(centres[:, 1:] - centres[:, :-1]).sum(axis=-1)
    for shift in range(1, slots):
        other_step = np.abs(centres[:, 1:] - np.roll(centres[:, :-1], shift, axis=0)).sum(axis=-1)
        doubtful |= (other_step <= own_step).any(axis=0)
    if not doubtful.any():
        return values
    starts = np.flatnonzero(np.r_[True, doubtful])
    columns = columns[:, starts]
    reaches = (np.fmax.reduce(columns, axis=3) - np.fmin.reduce(columns, axis=3)).max(axis=2).T / 3
    poses, spans = points.reshape(slots, frames, -1), np.diff(starts, append=frames)
    last_pose = np.full_like(poses[:, 0], np.nan)
    orders = np.empty((len(starts), slots), np.intp)
    slot_of = list(range(slots))
    for order, reach, start, last in zip(orders, reaches, starts, starts + spans - 1, strict=True):
        order[:] = slot_of = _match(last_pose, poses[:, start], reach, slot_of)
        np.copyto(last_pose, poses[:, last].take(order, axis=0), where=present[order, last, None])
    return values[np.repeat(orders, spans, axis=0).T, np.arange(frames)]


def _match(last_pose: np.ndarray, poses: np.ndarray, reach: np.ndarray, slot_of: list[int]) -> list[int]:
    """For each track, the slot that continues it: the nearest pose within its `reach`, else the slot it had."""
    count = len(poses)
    steps = np.abs(last_pose[:, None] - poses)
    total, shared = np.fmax(steps, 0).sum(axis=2), (steps >= 0).sum(axis=2)
    near = np.nonzero(total < reach * shared)
    nearest_first = sorted(zip((total[near] / shared[near]).tolist(), *(side.tolist() for side in near), strict=True))
    chosen: dict[int, int] = {}
    free = dict.fromkeys(range(count), True)
    for person, slot in [*(pair[1:] for pair in nearest_first), *enumerate(slot_of)]:
        if person not in chosen and free.pop(slot, False):
            chosen[person] = slot
    left_over = iter(free)
    return [chosen[person] if person in chosen else next(left_over) for person in range(count)]


def most_active(points: np.ndarray, count: int, dims: int | None = None) -> np.ndarray:
    """Up to `count` tracked people, the subject first, less empty slots and bystanders. `dims` is as in `track`."""
    occupied = ~np.isnan(points[..., 0]).all(axis=(1, 2))
    points = points if occupied.all() else points[occupied]
    if len(points) <= 1:
        return points
    points = track(points, dims)
    return points[subjects(points[..., :dims])[:count]]


def subjects(tracked: np.ndarray) -> np.ndarray:
    """Which of (people, frames, joints, coordinates) matter, the subject first. Each slot must follow one person.

    The subject is large in the picture, moves their limbs and stays in view; travel does not count. Bystanders are
    left out: those far smaller than the subject, and those who are still or only jitter while someone as large moves.
    """
    present = np.flatnonzero(~np.isnan(tracked[..., 0]).all(axis=(1, 2)))
    if len(present) <= 1:
        return present
    measures = [(*_motion(tracked[slot]), *_presence(tracked[slot])) for slot in present]
    motion, jitters, size, limbs, frames = (np.array(values) for values in zip(*measures, strict=True))
    # Where everyone only jitters, nobody is more of a bystander than the others.
    if (motion[~jitters] > _STILL * motion.max()).any():
        motion[jitters], limbs[jitters] = 0, 0
    moves = motion >= _STILL * motion.max()
    kept = moves | (size > _FAR_LARGER * size[moves].max())
    order = np.lexsort((-frames, -motion, -(size**2) * (_AT_REST + limbs) * frames, ~kept))
    return np.asarray(present[order[kept[order] & (size[order] >= _FAR_SMALLER * size[order[0]])]])


def _presence(person: np.ndarray) -> tuple[float, float, int]:
    """A person's size; how far their two liveliest joints move about the body, in sizes; and their frames in view."""
    poses = person[~np.isnan(person[..., 0]).all(axis=1)]
    offsets, size = centred(np.nan_to_num(fill_gaps(poses[:: len(poses) // _MOST_FRAMES_TESTED + 1])))
    limbs = np.sort(np.sqrt(offsets.var(axis=0).sum(axis=1)))[-2:].mean()
    return size.item(), float(limbs / size.item()) if size.item() else 0.0, len(poses)


def _motion(person: np.ndarray) -> tuple[float, bool]:
    """A person's spread about their mean pose, which unlike speed ignores the frame rate; and whether it is jitter."""
    poses = person.reshape(len(person), -1)
    poses = poses[~np.isnan(poses).all(axis=1)]
    # Measured from a real value first, a joint that never moves gives exactly zero wherever it stands.
    poses -= np.fmax.reduce(poses, axis=0, initial=np.nan)
    poses -= _mean_of_seen(poses, axis=0)
    poses[np.isnan(poses)] = 0
    return float(np.abs(poses).sum()), _is_jitter(poses[:: len(poses) // _MOST_FRAMES_TESTED + 1])


def _is_jitter(offsets: np.ndarray) -> bool:
    """Whether (frames, values) offsets from the mean pose look like a sensor's noise rather than a body's movement.

    Joints move together, even when someone only sways, but jitter each on their own and anew in every frame.
    """
    offsets = offsets[:, offsets.any(axis=0)].astype(np.float64)
    if min(offsets.shape) < 5 or _pattern_strength(offsets) > 4:  # Noise reaches 2 where depth is noisiest.
        return False
    offsets /= np.linalg.norm(offsets, axis=0)  # A slight sway shows once every coordinate counts alike.
    persistence = np.vdot(offsets[1:], offsets[:-1]) / offsets.shape[1] + 1 / len(offsets)  # Zero for noise.
    # In few frames a sway stands out less, and keeping a bystander does less harm than dropping a partner.
    return bool(_pattern_strength(offsets) + persistence < (1.25 if len(offsets) <= 10 else 1.75))


def _pattern_strength(offsets: np.ndarray) -> float:
    """The first principal component's variance over what independent noise would give (Marchenko and Pastur)."""
    frames, values = len(offsets) - 1, offsets.shape[1]  # The mean took one frame's freedom.
    variances = np.linalg.eigvalsh(offsets @ offsets.T if frames < values else offsets.T @ offsets)
    noise = variances[:-1].sum() / ((frames - 1) * (values - 1)) * (frames**0.5 + values**0.5) ** 2
    return float(variances[-1] / noise) if noise > 0 else np.inf
