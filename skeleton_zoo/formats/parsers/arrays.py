"""NumPy's .npy files."""

from pathlib import Path
from tokenize import TokenError

import numpy as np

from skeleton_zoo.formats.limits import MAX_PEOPLE
from skeleton_zoo.formats.poses import Poses


def read_arrays(path: Path) -> Poses:
    try:
        # Mapping checks the header against the file's size before anything is allocated.
        array = np.lib.format.open_memmap(path, mode="r").view(np.ndarray)
    except (ValueError, TokenError, OverflowError) as error:
        if "Python objects" in str(error):
            raise ValueError("it holds pickled Python objects, which are never loaded; save plain numbers") from None
        raise ValueError("it is cut off, or is not a NumPy array") from None
    return poses_of_array(array.copy())


def poses_of_array(array: np.ndarray) -> Poses:
    """Bare numbers as poses. Of two leading axes, the shorter one counts people."""
    if array.dtype.kind not in "fiu" or not array.ndim:
        raise ValueError(f"it holds {array.dtype} of shape {array.shape}, not an array of coordinates")
    if not array.size:
        return Poses.of_nobody()
    frame_axes = 2 if array.ndim > 1 and array.shape[-1] <= 4 else 1
    leading = [size for size in array.shape[:-frame_axes] if size > 1]
    if len(leading) > 2 or (len(leading) == 2 and min(leading) > MAX_PEOPLE):
        raise ValueError(
            f"its shape {array.shape} is not one recording of (frames, joints, 2 to 4) with at most {MAX_PEOPLE} people"
        )
    values = array.reshape(*[1, 1, *leading][-2:], *array.shape[-frame_axes:])
    return Poses(values.swapaxes(0, 1) if len(values) > values.shape[1] else values)
