"""The exported file: a TFLite flatbuffer followed by a zip archive that describes it.

Runtimes ignore what follows the flatbuffer and zip readers ignore what precedes the archive, so both open the file.
"""

import io
import json
import zipfile
import zlib
from typing import Any

from skeleton_zoo._util.versioned import VersionError, check_version
from skeleton_zoo.blueprint import Blueprint
from skeleton_zoo.skeletons import InputSpec
from skeleton_zoo.skeletons.mapping import joint_map

EXPORT_VERSION = 2
HEADER = "skeleton_zoo.json"
_LONGEST_HEADER = 16 * 2**20


def pack(network: bytes, blueprint: Blueprint, quantize: str | None, oldest_runtime: str | None = None) -> bytes:
    """The contents of an exported file. The same arguments always give the same bytes."""
    header = {
        "version": EXPORT_VERSION,
        "quantize": quantize,
        "oldest_runtime": oldest_runtime,
        "network": {"bytes": len(network), "crc32": zlib.crc32(network)},
        "input": _input_contract(blueprint.spec),
        "blueprint": blueprint.to_dict(),
    }
    out = io.BytesIO(network)
    with zipfile.ZipFile(out, "a") as archive:
        archive.writestr(zipfile.ZipInfo(HEADER), json.dumps(header))
    return out.getvalue()


def _input_contract(spec: InputSpec) -> dict[str, Any]:
    """What an app without this package needs to fill the tensor from frames of the layout the model was made for."""
    source, target = spec.clip_layout, spec.layout
    return {
        "shape": [1, *spec.shape],
        "joint_map": joint_map(source, target).tolist(),
        "axis_map": (source.to_sensor_axes @ target.to_sensor_axes.T)[: source.dims, : target.dims].tolist(),
    }


def unpack(contents: bytes, name: object) -> Blueprint:
    """The blueprint of an exported file, once its network is known to be intact."""
    try:
        with zipfile.ZipFile(io.BytesIO(contents)) as archive, archive.open(HEADER) as file:
            header = json.loads(file.read(_LONGEST_HEADER))
        check_version(header["version"], EXPORT_VERSION, name)
        # LiteRT trusts the flatbuffer: a flipped byte would give wrong scores, or crash it.
        if zlib.crc32(contents[: header["network"]["bytes"]]) != header["network"]["crc32"]:
            raise ValueError("The checksum is wrong.")
        return Blueprint.from_dict(header["blueprint"])
    except VersionError as error:
        raise VersionError(f"{name} is in a later format, which needs a newer skeleton_zoo.") from error
    except (ValueError, KeyError, TypeError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(f"{name} is damaged or was not written by skeleton_zoo; export the model again.") from error
