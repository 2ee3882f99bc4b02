"""Every family, architecture and preset, by name. Needs neither Keras nor any dataset until one is named."""

from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module

from skeleton_zoo import datasets
from skeleton_zoo.models.family import Family, Preset
from skeleton_zoo.models.recipe import Recipe

_FILES = (
    "pocket_gcn",
    "stgc",
    "ggcn",
    "stgcn",
    "stgcnpp",
    "ctrgcn",
    "ensemble",
    "few_shot",
    "custom",
)
_FAMILIES: list[Family] = [import_module(f"skeleton_zoo.models.families.{file}").FAMILY for file in _FILES]
FAMILY_OF = {name: family for family in _FAMILIES for name in family.architectures}
ARCHITECTURES = [name for name, family in FAMILY_OF.items() if family.on_benchmark]
"""Those that can be loaded by name."""
_LISTED = {preset.name: preset for family in _FAMILIES for preset in family.presets}


def presets(prefix: str = "") -> Iterator[Preset]:
    """The presets that families list, then each architecture whose name starts `prefix` on each benchmark."""
    yield from _LISTED.values()
    for architecture, family in FAMILY_OF.items():
        if family.on_benchmark and (not prefix or prefix.startswith(f"{architecture}_")):
            for data, benchmark in datasets.BENCHMARKS.items():
                for protocol in benchmark.protocols[: None if benchmark.named_by_protocol else 1]:
                    name = f"{architecture}_{data}" + f"_{protocol}" * benchmark.named_by_protocol
                    if name not in _LISTED:
                        yield family.on_benchmark(Preset(name, architecture, data, protocol))


def find_preset(name: str) -> Preset | None:
    return next((preset for preset in presets(name) if preset.name == name), None)


def names() -> list[str]:
    """Every name that `load` takes."""
    return sorted([*ARCHITECTURES, *(preset.name for preset in presets())])


def recipe_for(name: str) -> Recipe:
    """The recipe of a preset or an architecture."""
    if not (preset := find_preset(name)):
        return FAMILY_OF[name].recipe
    recipe = preset.recipe or FAMILY_OF[preset.architecture].recipe
    return replace(recipe, always_mirror=not preset.benchmark.sided)
