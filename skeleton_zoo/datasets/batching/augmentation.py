"""Random changes that keep a clip's label. NumPy only, and a whole batch at a time."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from skeleton_zoo.skeletons import Layout
from skeleton_zoo.skeletons.centring import joints_in
from skeleton_zoo.skeletons.frames import segment_middles

Random = np.random.Generator


@dataclass(frozen=True)
class Augmentation:
    """How far each kind of change may go. Zero turns it off."""

    jitter: float = 0.0
    """How far a frame strays from the middle of its segment; 1 is anywhere in it."""
    crop: float = 0.0
    """The share of the clip that each end may lose."""
    pad: float = 0.0
    """The share by which each end may be held still."""
    warp: float = 0.0
    """The spread of the log of the speed along the clip."""
    yaw: float = 0.0
    """Degrees about the vertical. 2-D points are sheared instead, which is the nearest they can come."""
    tilt: float = 0.0
    """Degrees about each horizontal axis."""
    stretch: float = 0.0
    """The spread of the log of each axis's scale."""
    limbs: float = 0.0
    """The spread of the log of each bone's length."""
    posture: float = 0.0
    """The spread of a constant error in each bone, as a share of its length."""
    vigour: float = 0.0
    """The spread of the log of how far each bone moves from its mean."""
    noise: float = 0.0
    """The spread of an error in each joint and frame, as a share of the body's radius."""
    skip: float = 0.0
    """The chance of keeping only every second, third or fourth frame, as a slow camera would."""
    mirror: float = 0.0
    """The chance of exchanging left and right."""
    filming: bool = False
    """Whether to cut windows anywhere and film them in 2-D, with a pose estimator's mistakes. For bodies only."""


# Without mirroring, which is safe only once the classes have been checked. Both papers take a random frame from each
# segment, which is the full jitter; STGC's random scaling comes after normalisation, in the model.
USUAL = Augmentation(
    jitter=1,
    crop=0.15,
    pad=0.15,
    warp=0.35,
    yaw=20,
    tilt=15,
    stretch=0.15,
    limbs=0.1,
    posture=0.12,
    vigour=0.2,
    noise=0.01,
    skip=0.15,
)


def frame_positions(count: int, frames: int, amounts: Augmentation, random: Random) -> np.ndarray:
    """(count, frames) places at which to sample each clip, where 0 is its start and 1 its end."""
    positions = segment_middles(frames) + amounts.jitter * random.uniform(-0.5, 0.5, (count, frames)) / frames
    if amounts.warp:
        waves = np.arange(1, 3)[:, None, None] * np.pi
        positions = positions + (random.normal(0, amounts.warp, (2, count, 1)) * np.sin(waves * positions) / waves).sum(
            0
        )
    start, lost = random.uniform(-amounts.pad, amounts.crop, (2, count, 1))
    return start + positions * (1 - lost - start)


def mirrored(points: np.ndarray, layout: Layout) -> np.ndarray:
    """(..., joints, coordinates) as a mirror shows them: x reversed, and left and right joints exchanged."""
    sideways = layout.to_sensor_axes[: layout.dims, 0] != 0
    return points[..., layout.mirrored_order, :] * np.where(sideways, -1, 1).astype(np.float32)


def skip_frames(points: np.ndarray, amounts: Augmentation, random: Random) -> np.ndarray:
    """Drop frames from some clips of a batch, and fill the gaps as `prepare` would."""
    count, people, frames = points.shape[:3]
    stride = np.where(random.random(count) < amounts.skip, random.integers(2, 5, count), 1)[:, None]
    times = np.arange(frames)
    before = times - (times + random.integers(0, stride)) % stride
    before, after = np.maximum(before, 0), np.minimum(before + stride, frames - 1)
    share = ((times - before) / np.maximum(after - before, 1)).astype(np.float32)[..., None]
    identity = np.eye(frames, dtype=np.float32)
    filling = (1 - share) * identity[before] + share * identity[after]
    return (filling[:, None] @ points.reshape(count, people, frames, -1)).reshape(points.shape)


def move(points: np.ndarray, layout: Layout, amounts: Augmentation, random: Random) -> np.ndarray:
    """Change the bodies and the viewpoint of a centred batch (clips, people, frames, joints, coordinates)."""
    count, _, frames, _, dims = points.shape
    seen = joints_in(points)
    # Joints before frames, so that a change of body is one product per person.
    points = np.ascontiguousarray(points.swapaxes(2, 3))
    if layout.bones and (amounts.limbs or amounts.posture or amounts.vigour):
        points = _reshape_bodies(points, seen, layout, amounts, random)
    if amounts.noise:
        level = random.uniform(0, 2 * amounts.noise, (count, 1, 1, 1, 1)).astype(np.float32)
        has_axis = np.abs(points).reshape(count, -1, dims)[:, ::frames].any(axis=1)[:, None, None, None]
        points += random.standard_normal(points.shape, np.float32) * (level * has_axis)
    points = (points.reshape(count, -1, dims) @ _viewpoints(points, layout, amounts, random)).reshape(points.shape)
    return np.ascontiguousarray((points * seen[..., None, None]).swapaxes(2, 3))


@lru_cache(maxsize=16)
def _tree(layout: Layout) -> tuple[np.ndarray, np.ndarray]:
    """Each joint's parent, and the matrix that adds bones up into positions."""
    parents = np.arange(len(layout.joints))
    for parent, child in reversed(layout.bones):
        ancestor = parent
        while ancestor not in (child, parents[ancestor]):
            ancestor = parents[ancestor]
        if ancestor != child:  # A user's bones may form a loop.
            parents[child] = parent
    identity = np.eye(len(parents), dtype=np.float32)
    has_parent = (parents != np.arange(len(parents)))[:, None]
    return parents, np.linalg.inv(identity - has_parent * identity[parents])


def _reshape_bodies(
    points: np.ndarray, seen: np.ndarray, layout: Layout, amounts: Augmentation, random: Random
) -> np.ndarray:
    parents, add_up = _tree(layout)
    bones = (points - points[:, :, parents]) * (seen & seen[:, :, parents])[..., None, None]
    per_bone = (*seen.shape, 1, 1)
    mean = np.full((1, bones.shape[3]), 1 / bones.shape[3], np.float32) @ bones
    length = np.linalg.norm(mean, axis=-1, keepdims=True)
    longer = np.exp(amounts.limbs * random.standard_normal(per_bone, np.float32))
    livelier = np.exp(amounts.vigour * random.standard_normal((*seen.shape[:2], 1, 1, 1), np.float32))
    error = amounts.posture * length * random.standard_normal(mean.shape, np.float32) * (mean != 0)
    change = bones * (longer * livelier - 1) + (mean * longer * (1 - livelier) + error)
    return points + (add_up @ change.reshape(*seen.shape, -1)).reshape(points.shape)


def rotations(axis: int, degrees: np.ndarray) -> np.ndarray:
    matrices = np.tile(np.eye(3), (len(degrees), 1, 1))
    a, b = (axis + 1) % 3, (axis + 2) % 3
    matrices[:, a, a] = matrices[:, b, b] = np.cos(np.radians(degrees))
    matrices[:, a, b] = np.sin(np.radians(degrees))
    matrices[:, b, a] = -matrices[:, a, b]
    return matrices


def _viewpoints(points: np.ndarray, layout: Layout, amounts: Augmentation, random: Random) -> np.ndarray:
    """A matrix per clip, for row vectors in the layout's own axes."""
    count, dims = len(points), layout.dims
    yaw, pitch, roll = random.uniform(-1, 1, (3, count)) * [[amounts.yaw], [amounts.tilt], [amounts.tilt]]
    views = rotations(1, yaw) @ rotations(0, pitch)
    flat = ~points[:, 0, :, 0, 2:].any(axis=(1, 2))
    views[flat] = np.eye(3)
    views[flat, 1, 0] = np.tan(np.radians(pitch[flat]))
    views = views @ rotations(2, roll) * np.exp(random.normal(0, amounts.stretch, (count, 1, 3)))
    axes = layout.to_sensor_axes
    return (axes @ views @ axes.T)[:, :dims, :dims].astype(np.float32)
