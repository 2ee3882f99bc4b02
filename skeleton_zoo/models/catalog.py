"""Which models exist and where their weights are. Needs no Keras."""

from fnmatch import fnmatchcase
from pathlib import Path

from skeleton_zoo._util.files import home
from skeleton_zoo._util.messages import unknown_name
from skeleton_zoo.models import registry
from skeleton_zoo.models.checkpoints.published import published
from skeleton_zoo.models.family import Preset

DEFAULT_MODEL = "pocket_gcn_general"

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel has the weights inside the package, and a checkout has them beside it.
SHIPPED = _PACKAGE / "pretrained" if (_PACKAGE / "pretrained").is_dir() else _PACKAGE.parent / "pretrained"


def user_weights() -> Path:
    """The folder where `train` stores weights and cards. Weights there come before shipped ones."""
    return home(cache=False) / "weights"


def weights_path(name: str, stream: str | None = None) -> Path | None:
    """The trained weights of a preset, if any are at hand. Its card is the .json, and the .md, beside them.

    Naming a `stream` asks for that stream's published checkpoint, where the preset has those.
    """
    official = published(name, stream or "joint")
    own = [] if official and stream else [folder / f"{name}.npz" for folder in (user_weights(), SHIPPED)]
    return next((path for path in own + ([official.path] if official else []) if path.is_file()), None)


def how_to_get_weights(name: str, stream: str | None = None) -> str:
    """A clause for a preset that has none at hand."""
    if official := published(name, stream or "joint"):
        option = f", stream={stream!r}" if stream else ""
        return f"load({name!r}{option}, download=True) fetches {official.project}'s published weights"
    how = f"train it with model.fit or `skeleton-zoo train {name} --data PATH`"
    ours = preset(name)
    others = [f"{each}_{ours.dataset}_{ours.protocol}" for each in registry.ARCHITECTURES]
    if others := [other for other in others if published(other)]:
        return f"{how}, or load another paper's model with download=True: {', '.join(others)}"
    return how


def preset(name: str) -> Preset:
    if not (found := registry.find_preset(name)):
        kind = "preset" if name in registry.ARCHITECTURES else "model"
        raise unknown_name(kind, name, (each.name for each in registry.presets()))
    return found


def weights_of(name: str) -> Path:
    """As `weights_path`, for a model that has to be trained already."""
    if weights := weights_path(name):
        return weights
    if name in registry.ARCHITECTURES:
        raise ValueError(f"{name} is an untrained architecture; `skeleton-zoo list` shows the trained models.")
    raise ValueError(f"{name} is untrained; {how_to_get_weights(name)}.")


def is_name(name_or_path: object) -> bool:
    """Whether this is meant as a model's name, even a misspelt one, rather than a file."""
    return isinstance(name_or_path, str) and not Path(name_or_path).suffix and Path(name_or_path).name == name_or_path


def list_models(pattern: str = "*", *, pretrained: bool | None = None) -> list[str]:
    """Model names, filtered by wildcard and by whether trained weights are at hand."""
    names = [name for name in registry.names() if fnmatchcase(name, pattern.lower())]
    return [name for name in names if pretrained is None or pretrained == (weights_path(name) is not None)]
