"""Generated folders and tables of labelled clips."""

import numpy as np
from standing_bodies import pixels, wide

from skeleton_zoo._util.files import csv_text, write_text


def fill(root, names, array=None):
    for name in names.split():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        np.save(root / name, pixels() if array is None else array)
    return root


def table(path, points, **columns):
    """A wide table with these other columns."""
    header, *rows = wide(points)
    others = zip(*columns.values(), strict=True) if columns else [()] * len(rows)
    write_text(path, csv_text([[*columns, *header], *([*a, *b] for a, b in zip(others, rows, strict=True))]))
    return path


def waving(frames, seed=0, joint=9, reach=60):
    """Someone whose forearm swings once a second. With no `reach` they hold still."""
    points = pixels(frames=1, seed=seed) + np.random.default_rng(seed).normal(0, 0.3, (frames, 17, 2))
    points[:, [joint - 2, joint], 1] -= reach * np.sin(np.arange(frames) / 5)[:, None] * [0.5, 1]
    return points.round(2)


def photos(count, seed=0):
    random = np.random.default_rng(seed)
    return (
        pixels(frames=count) * random.uniform(0.7, 1.3, (count, 1, 1)) + random.uniform(0, 200, (count, 1, 2))
    ).round(2)
