"""HDF5: the analysis files of SLEAP, or else DeepLabCut's tables."""

from pathlib import Path

import numpy as np

from skeleton_zoo.formats.limits import MAX_BYTES
from skeleton_zoo.formats.parsers.placing import placed
from skeleton_zoo.formats.parsers.table_files import read_deeplabcut
from skeleton_zoo.formats.poses import Poses


def read_h5(path: Path) -> Poses:
    import h5py

    try:
        with h5py.File(path) as file:
            if {"tracks", "node_names"} <= file.keys():
                if file["tracks"].nbytes > MAX_BYTES:
                    raise ValueError(f"it unpacks to more than the limit of {MAX_BYTES >> 30} GiB")
                scores = file["point_scores"][()] if "point_scores" in file else None
                return _poses(file["tracks"][()], tuple(name.decode() for name in file["node_names"]), scores)
    except OSError:
        raise ValueError("it is cut off, or is not an HDF5 file") from None
    return read_deeplabcut(path)


def _poses(tracks: np.ndarray, names: tuple[str, ...], scores: np.ndarray | None) -> Poses:
    if tracks.shape[1:3] != (2, len(names)):  # Saved as Python uses it, and not transposed for MATLAB.
        tracks, scores = tracks.T, None if scores is None else scores.T
    if tracks.ndim != 4 or tracks.shape[1:3] != (2, len(names)):
        raise ValueError(f"its tracks {tracks.shape} are not (tracks, 2, nodes, frames)")
    values = (tracks if scores is None else np.concatenate([tracks, scores[:, None]], axis=1)).transpose(3, 0, 2, 1)
    there = np.isfinite(values[..., 0]).any(axis=-1)
    there[-1:, :1] |= ~there[-1:].any()  # Keeps the length.
    grid = placed(values[there], *np.nonzero(there))  # A tracker that loses an animal starts another track.
    return Poses(grid, names, "xys"[: values.shape[-1]], tool="sleap", sequence=True)
