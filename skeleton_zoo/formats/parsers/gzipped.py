"""Any pose file, packed by gzip."""

import gzip
import tempfile
import zlib
from pathlib import Path

from skeleton_zoo.formats.limits import MAX_BYTES
from skeleton_zoo.formats.poses import Poses
from skeleton_zoo.formats.registry import parse
from skeleton_zoo.skeletons.clip import Clip


def read_gzipped(path: Path) -> Poses | Clip:
    with tempfile.TemporaryDirectory() as folder:
        unpacked = Path(folder, path.stem)
        try:
            with gzip.open(path) as source, unpacked.open("wb") as target:
                while target.write(source.read(2**24)):
                    if target.tell() > MAX_BYTES:
                        raise ValueError(f"it unpacks to more than the limit of {MAX_BYTES >> 30} GiB")
            return parse(unpacked)
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise ValueError("it is cut off, or is not packed by gzip") from None
        except ValueError as error:
            raise type(error)(str(error).replace(str(unpacked), str(path))) from None
