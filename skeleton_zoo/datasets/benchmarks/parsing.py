"""The two kinds of file that the small benchmarks share: rows of numbers, and MATLAB arrays."""

import io

import numpy as np

from skeleton_zoo.datasets.storage.archives import File


def rows(file: File, data: bytes, columns: int, delimiter: str | None = None) -> np.ndarray:
    """Text as float32 (rows, columns)."""
    problem = ValueError(f"{file} is cut off or damaged: it should be rows of {columns} numbers.")
    if not data.strip():
        raise problem
    try:
        table = np.loadtxt(io.StringIO(data.decode("utf-8-sig")), np.float32, delimiter=delimiter, ndmin=2)
    except ValueError as error:
        raise problem from error
    if table.shape[1] != columns:
        raise problem
    return table


def joint_rows(file: File, data: bytes, joints: int, columns: int) -> np.ndarray:
    """Text with a row per joint that starts x y z, as (frames, joints, 3)."""
    table = rows(file, data, columns)
    if len(table) % joints:
        raise ValueError(f"{file} is cut off: its last frame has {len(table) % joints} of {joints} joints.")
    return table.reshape(-1, joints, columns)[..., :3]


def matlab_points(file: File, data: bytes, key: str, joints: int) -> np.ndarray:
    """A MATLAB array of (joints, 3, frames), as (frames, joints, 3)."""
    from scipy.io import loadmat

    try:
        array = loadmat(io.BytesIO(data), variable_names=[key])[key]
        points = np.atleast_3d(array).astype(np.float32).transpose(2, 0, 1)
    except Exception as error:  # SciPy raises a dozen kinds on a damaged file.
        raise ValueError(f"{file} is cut off or damaged: it should hold a MATLAB array called {key}.") from error
    if points.shape[1:] != (joints, 3):
        raise ValueError(f"{file} should hold ({joints}, 3, frames) points, not {array.shape}.")
    return points


def class_name(classes: tuple[str, ...], number: float, source: object) -> str:
    """The name of a class that is numbered from 1."""
    if not 1 <= number <= len(classes):
        raise ValueError(f"{source} names action {number:g}, but this dataset has actions 1 to {len(classes)}.")
    return classes[int(number) - 1]
