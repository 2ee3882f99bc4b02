"""Opening stored models, which are zip archives, so that whatever is wrong with one becomes one sentence."""

import json
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from skeleton_zoo._util.files import PathLike
from skeleton_zoo._util.messages import say
from skeleton_zoo._util.versioned import VersionError

if TYPE_CHECKING:
    from skeleton_zoo.layers import ActionModel

MOST_BYTES = 1 << 30  # Unpacked.
# Keras's safe mode refuses these too, but anything in the process can switch that off for good.
_CODE_CARRIERS = ("Lambda", "__lambda__", "TFSMLayer", "TorchModuleWrapper")


class Refusal(Exception):
    """Why the archive being read cannot be used, as a clause."""


@contextmanager
def open_archive(path: PathLike, kind: str) -> Iterator[tuple[BinaryIO, zipfile.ZipFile]]:
    """Yield the open file and its archive. Any failure in the block becomes a ValueError that names the file."""
    if not Path(path).exists():
        raise FileNotFoundError(f"{path} does not exist.")
    if Path(path).is_dir():
        raise IsADirectoryError(f"{path} is a folder, not {kind}.")
    with open(path, "rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                    raise Refusal(f"it unpacks to more than {MOST_BYTES >> 20} MB")
                yield file, archive
        except Refusal as refusal:
            raise ValueError(f"{path} cannot be loaded: {refusal}.") from None
        except Exception as error:  # Damage surfaces as almost any exception, from zlib, NumPy, HDF5 or Keras.
            cause: BaseException | None = error
            while cause and not isinstance(cause, VersionError):  # Keras wraps what a layer raises.
                cause = cause.__context__
            if cause:
                raise VersionError(f"{path} cannot be loaded: t{str(cause)[1:]}") from None
            raise ValueError(f"{path} cannot be loaded: it is damaged or is not {kind}.") from error


def read_keras(path: PathLike) -> "ActionModel":
    """The model in a .keras file, with its optimiser. A foreign file is refused before Keras is imported."""
    with open_archive(path, "a Keras model") as (_, archive):
        config = json.loads(archive.read("config.json"), object_hook=_without_code)
        if config["registered_name"] != "skeleton_zoo>ActionModel":
            raise Refusal("it is a Keras model, but not one from skeleton_zoo; wrap its backbone with build")
        import skeleton_zoo.layers  # noqa: F401  (starts Keras quietly, and registers the classes)

        import keras  # isort: skip

        if name := next(_unregistered(config["config"]), None):
            raise Refusal(f"it uses {name}, so define that first under @keras.saving.register_keras_serializable()")
        if name := next(_unregistered(config.get("compile_config")), None):
            say(f"{path} was compiled with {name}, which is not registered, so it gets a new optimiser and loss.")
        with warnings.catch_warnings():  # An optimiser that never ran has no state to restore.
            warnings.filterwarnings("ignore", "Skipping variable loading for optimizer")
            return keras.saving.load_model(path, compile=not name, safe_mode=True)


def _unregistered(node: Any) -> Iterator[str]:
    """The user's own classes and functions in a config that Keras would not find."""
    from keras.saving import get_registered_object

    if isinstance(node, dict) and "registered_name" in node and str(node.get("module")).split(".")[0] != "keras":
        name = node["config"] if node["class_name"] == "function" else node["registered_name"] or node["class_name"]
        if not get_registered_object(name):
            yield name
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from _unregistered(child)


def _without_code(node: dict[str, Any]) -> dict[str, Any]:
    if node.get("class_name") in _CODE_CARRIERS:
        raise Refusal("it holds code, such as a Lambda layer, which loading would run")
    return node
