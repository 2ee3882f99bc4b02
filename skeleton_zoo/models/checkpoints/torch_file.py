"""Reading what `torch.save` wrote, in its zip format or the older one, without PyTorch and without running code."""

import io
import math
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from skeleton_zoo.datasets.storage import plain_pickle
from skeleton_zoo.models.archives import MOST_BYTES

_OLD_MAGIC = 0x1950A86A20F9469CFC6C
_TYPES = {"Float": "<f4", "Double": "<f8", "Half": "<f2", "BFloat16": "<u2", "Long": "<i8", "Int": "<i4"}
_TYPES |= {"Short": "<i2", "Char": "i1", "Byte": "u1", "Bool": "?"}
# A checkpoint from training also holds the logs, the optimiser and the schedule.
_NOT_NEEDED = ("mmengine.", "mmcv.", "torch.optim.", "torch.Size", "torch.device", "collections.", "builtins.getattr")


@dataclass(frozen=True)
class _StorageType:
    name: str

    def __call__(self) -> None:
        """Pickles only name it."""


@dataclass(frozen=True)
class _Tensor:
    kind: str
    key: str
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]

    def read(self, data: bytes) -> np.ndarray:
        size = np.dtype(_TYPES[self.kind]).itemsize
        if math.prod(self.shape) * size > len(data):
            raise ValueError
        # NumPy checks that the view lies within the data.
        view = np.ndarray(self.shape, _TYPES[self.kind], data, self.offset * size, [s * size for s in self.strides])
        return (view.astype(np.uint32) << 16).view(np.float32) if self.kind == "BFloat16" else view.astype(np.float32)


class _Builders:
    """PyTorch's part of a pickle. `kinds` keeps the type of each storage that it has met."""

    def __init__(self) -> None:
        self.kinds: dict[str, str] = {}

    def __call__(self, name: str) -> Callable[..., Any] | None:
        if name == plain_pickle.PERSISTENT:
            return self._storage
        if name == "torch._utils._rebuild_tensor_v2":
            return lambda key, offset, shape, strides, *_: _Tensor(self.kinds[_text(key)], key, offset, shape, strides)
        if name == "torch._utils._rebuild_parameter":
            return lambda tensor, *_: tensor
        if (kind := name.removeprefix("torch.").removesuffix("Storage")) in _TYPES:
            return _StorageType(kind)
        return plain_pickle.Skipped() if name.startswith(_NOT_NEEDED) else None

    def _storage(self, reference: tuple[Any, ...]) -> str:
        _, kind, key, *_ = reference
        self.kinds[_text(key)] = kind.name
        return str(key)


def _text(key: Any) -> str:
    if not isinstance(key, str):
        raise TypeError
    return key


def read_torch(path: Path) -> tuple[dict[str, np.ndarray], str]:
    """A checkpoint's weights in float32, by name; and the text of its training's configuration, if it has that."""
    if path.stat().st_size > MOST_BYTES:
        raise ValueError(f"{path} cannot be loaded: it is larger than {MOST_BYTES >> 20} MB.")
    with path.open("rb") as file:
        is_zip = file.read(2) == b"PK"
        file.seek(0)
        try:
            content, storage = _zipped(file, path) if is_zip else _unzipped(file, path)
            state = content.get("state_dict", content)
            tensors = {_text(name): value for name, value in state.items() if isinstance(value, _Tensor)}
            if sum(math.prod(tensor.shape) for tensor in tensors.values()) > MOST_BYTES // 4:
                raise ValueError
            arrays = {name.removeprefix("module."): each.read(storage(each.key)) for name, each in tensors.items()}
            meta = content.get("meta") if isinstance(content.get("meta"), dict) else {}
            return arrays, plain_pickle.whole_text(meta.get("cfg") or meta.get("config"))
        except Exception as error:  # Damage surfaces as almost any exception, from zlib or NumPy.
            if isinstance(error, ValueError) and " is refused: " in str(error):
                raise
            raise ValueError(f"{path} cannot be loaded: it is damaged or is not a PyTorch checkpoint.") from error


def _zipped(file: BinaryIO, path: Path) -> tuple[Any, Callable[[str], bytes]]:
    archive = zipfile.ZipFile(file)
    if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
        raise ValueError(f"{path} is refused: it unpacks to more than {MOST_BYTES >> 20} MB.")
    (folder,) = (name.removesuffix("data.pkl") for name in archive.namelist() if name.endswith("/data.pkl"))
    content = plain_pickle.load(io.BytesIO(archive.read(f"{folder}data.pkl")), path, _Builders())
    return content, lambda key: archive.read(f"{folder}data/{key}")


def _unzipped(file: BinaryIO, path: Path) -> tuple[Any, Callable[[str], bytes]]:
    """Five pickles, of which the last lists the storages; then each storage's count and values."""
    builders = _Builders()
    if plain_pickle.load(file, path) != _OLD_MAGIC:
        raise ValueError
    _version, _system, content, keys = (plain_pickle.load(file, path, builders) for _ in range(4))
    storages = {}
    for key in map(_text, keys):
        size = int.from_bytes(file.read(8), "little") * np.dtype(_TYPES[builders.kinds[key]]).itemsize
        storages[key] = file.read(min(size, MOST_BYTES))
        if len(storages[key]) < size:
            raise ValueError
    return content, storages.__getitem__
