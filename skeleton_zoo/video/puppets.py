"""Videos of a drawn figure that the estimator takes for a person, for trying things out with no footage."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from skeleton_zoo._util.files import atomic
from skeleton_zoo.skeletons.clip import Clip


def staged(clip: Clip, side: int = 320) -> np.ndarray:
    """The (frames, 17, 2) pixels that put a `coco17` clip's first person in the middle of a square picture."""
    points = clip.points[0]
    middle = (points.min(axis=(0, 1)) + points.max(axis=(0, 1))) / 2
    return (points - middle) * 0.72 * side / np.ptp(points[..., 1]) + side / 2


def puppet_picture(people: np.ndarray, size: tuple[int, int] = (320, 320)) -> Image.Image:
    """A figure for each of (people, 17, 2) `coco17` pixels, unless it is NaN."""
    picture = Image.new("RGB", size, "lightgrey")
    for joints in people[~np.isnan(people).any(axis=(1, 2))]:
        _draw_puppet(ImageDraw.Draw(picture), joints, size[1] / 320)
    return picture


def film(clip: Clip, path: Path) -> None:
    """Write a video of a figure that acts a `coco17` clip."""
    import av

    with atomic(path) as scratch, av.open(f"file:{scratch}", "w") as video:
        stream = video.add_stream("libx264", round(clip.fps or 30), {"preset": "ultrafast"})
        stream.width = stream.height = 320
        for joints in staged(clip):
            video.mux(stream.encode(av.VideoFrame.from_image(puppet_picture(joints[None]))))
        video.mux(stream.encode())


def _draw_puppet(pen: ImageDraw.ImageDraw, joints: np.ndarray, zoom: float) -> None:
    def limb(points: np.ndarray, colour: str, width: float) -> None:
        pen.line(points.ravel().tolist(), colour, round(width * zoom))
        for point in points.tolist():
            pen.circle(point, width * zoom / 2, colour)

    def face(*offsets: tuple[int, int]) -> np.ndarray:
        return joints[0] + zoom * np.array(offsets)

    limb(joints[[15, 13, 11, 12, 14, 16]], "navy", 20)
    pen.polygon(joints[[5, 6, 12, 11]].ravel().tolist(), "firebrick")
    limb(joints[[5, 6, 12, 11, 5]], "firebrick", 14)
    limb(np.array([joints[0], joints[5:7].mean(axis=0)]), "tan", 12)
    pen.ellipse(face((-14, -22), (14, 10)).ravel().tolist(), "black")
    pen.ellipse(face((-12, -15), (12, 15)).ravel().tolist(), "tan")
    limb(face((-5, -4)), "black", 4)
    limb(face((5, -4)), "black", 4)
    limb(face((-4, 7), (4, 7)), "brown", 2)
    for arm in (joints[[5, 7, 9]], joints[[6, 8, 10]]):
        limb(arm, "tan", 11)
        limb(arm[:2], "darkred", 14)
