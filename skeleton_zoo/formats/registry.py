"""Which parser takes which file. Each is imported when it is first needed."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from skeleton_zoo.formats.limits import MAX_BYTES
from skeleton_zoo.formats.poses import Poses
from skeleton_zoo.skeletons.clip import Clip
from skeleton_zoo.skeletons.preparation import NobodyError

# A parser gives `Poses`, or a `Clip` if the format fixes the layout.
PARSERS = {
    ".amc": "amc.read_amc",
    ".bvh": "bvh.read_bvh",
    ".csv": "delimited.read_delimited",
    ".gz": "gzipped.read_gzipped",
    ".h5": "sleap.read_h5",
    ".hdf5": "sleap.read_h5",
    ".json": "json_files.read_json",
    ".jsonl": "json_files.read_json",
    ".npy": "arrays.read_arrays",
    ".npz": "arrays.read_arrays",
    ".parquet": "table_files.read_parquet",
    ".skeleton": "ntu_skeleton.read_skeleton",
    ".trc": "delimited.read_trc",
    ".tsv": "delimited.read_delimited",
    ".txt": "ultralytics.read_txt",
    ".xlsx": "table_files.read_xlsx",
}


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Parsers give only the cause of an error; this makes it a sentence that names the file."""
    try:
        yield
    except UnicodeDecodeError:
        raise ValueError(f"Cannot read {source}: it is not UTF-8 text; save it as UTF-8.") from None
    except ValueError as error:
        if str(source) in str(error) and str(error).endswith("."):
            raise
        kind = NobodyError if isinstance(error, NobodyError) else ValueError
        raise kind(f"Cannot read {source}: {str(error).rstrip('.')}.") from None


def parse(path: Path) -> Poses | Clip:
    """What one file holds."""
    if not path.exists():
        raise FileNotFoundError(f"There is no file or folder {path}.")
    with naming(path):
        if path.suffix.lower() not in PARSERS or not path.is_file():
            raise ValueError(f"it is not a pose file of a known kind ({', '.join(PARSERS)}), a video or a photo")
        if not (size := path.stat().st_size):
            raise NobodyError("it is empty")
        if size > MAX_BYTES:
            raise ValueError(f"it is larger than the limit of {MAX_BYTES >> 30} GiB")
        module, function = PARSERS[path.suffix.lower()].split(".")
        return getattr(importlib.import_module(f"{__package__}.parsers.{module}"), function)(path)
