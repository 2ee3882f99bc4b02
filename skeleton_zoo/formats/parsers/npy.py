"""NumPy's .npy files."""

from pathlib import Path
from tokenize import TokenError

import numpy as np

from skeleton_zoo.formats.poses import Poses, poses_of_array

_MAPPED_BYTES = 2**22  # Mapping saves a copy of a large file, but a folder of small ones would use up file handles.


def read_npy(path: Path) -> Poses:
    try:
        # Mapping also checks the header against the file's size before anything is allocated.
        array = np.lib.format.open_memmap(path, mode="r").view(np.ndarray)
    except (ValueError, TokenError, OverflowError) as error:
        if "Python objects" in str(error):
            raise ValueError("it holds pickled Python objects, which are never loaded; save plain numbers") from None
        raise ValueError("it is cut off, or is not a NumPy array") from None
    return poses_of_array(array if array.nbytes >= _MAPPED_BYTES else array.copy())
