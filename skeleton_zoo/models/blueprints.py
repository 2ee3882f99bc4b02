"""Making a blueprint for an architecture or a preset, and adapting one to other classes or another layout."""

from collections.abc import Iterable
from dataclasses import fields, replace
from typing import Any

from skeleton_zoo._util.messages import unknown_name
from skeleton_zoo._util.versioned import VersionError
from skeleton_zoo.blueprint import Blueprint
from skeleton_zoo.models import registry
from skeleton_zoo.skeletons import InputSpec, Layout, as_layout
from skeleton_zoo.skeletons.spec import IDLE_NAMES

_SPEC_OPTIONS = [field.name for field in fields(InputSpec) if not field.name.endswith("layout")]


def blueprint_for(
    name: str, classes: Iterable[str] | None = None, layout: Layout | str | None = None, **options: Any
) -> Blueprint:
    """The blueprint of an untrained architecture or preset."""
    architecture, first_layout, usual = name, layout, dict[str, Any]()
    if preset := registry.find_preset(name):
        benchmark = preset.benchmark
        architecture, usual = preset.architecture, {"people": benchmark.people, **preset.options}
        classes, first_layout = benchmark.classes if classes is None else classes, preset.layout or benchmark.layout
    elif name not in registry.FAMILY_OF:
        raise unknown_name("model", name, registry.names())
    if classes is None or first_layout is None:
        wanted = "classes=[...]" if first_layout else "classes=[...] and layout=..."
        raise ValueError(f"{name} has no trained weights to take its classes from; load it with {wanted}.")
    defaults = registry.FAMILY_OF[architecture].architectures[architecture]
    blank = Blueprint(architecture, InputSpec(as_layout(first_layout), 1), ("",), _settings_of(architecture))
    return adapt(adapt(adapt(blank, **defaults), layout=first_layout, **usual), classes, layout, **options)


def _settings_of(architecture: str) -> dict[str, Any]:
    defaults = registry.FAMILY_OF[architecture].architectures[architecture]
    return {name: value for name, value in defaults.items() if name not in _SPEC_OPTIONS}


def completed(stored: Blueprint) -> Blueprint:
    """A stored blueprint, with the settings that its architecture has gained since."""
    if stored.architecture not in registry.FAMILY_OF:
        raise VersionError(f"The architecture {stored.architecture!r} needs a newer skeleton_zoo.")
    defaults = _settings_of(stored.architecture)
    if later := sorted(stored.settings.keys() - defaults.keys()):
        raise VersionError(f"The setting {later[0]!r} needs a newer skeleton_zoo.")
    return replace(stored, settings={**defaults, **registry.FAMILY_OF[stored.architecture].formerly, **stored.settings})


def class_names(classes: Iterable[str]) -> tuple[str, ...]:
    if isinstance(classes, str) or not isinstance(classes, Iterable):
        raise ValueError(f"classes must be a list of names, not {classes!r}.")
    return tuple(map(str, classes))


def adapt(
    blueprint: Blueprint, classes: Iterable[str] | None = None, layout: Layout | str | None = None, **options: Any
) -> Blueprint:
    """The same architecture for other classes, another layout or other options."""
    blueprint = completed(blueprint)
    if layout is not None:
        layout = as_layout(layout)
        blueprint = registry.FAMILY_OF[blueprint.architecture].for_layout(blueprint, layout)
        options = {"depth_optional": blueprint.spec.depth_optional and layout.dims == 3} | options
    if classes is not None and (names := class_names(classes)) != blueprint.classes:
        idle = next((name for name in names if name.lower() in IDLE_NAMES), None)
        blueprint = replace(blueprint, classes=names, unknown_below=0.0, familiarity={})
        options = {"idle_class": idle} | options
    for option, value in options.items():
        if option in _SPEC_OPTIONS:
            blueprint = replace(blueprint, spec=replace(blueprint.spec, **{option: value}))
        elif option in blueprint.settings:
            plain = value.tolist() if hasattr(value, "tolist") else value
            blueprint = replace(blueprint, settings={**blueprint.settings, option: plain})
        elif option == "unknown_below":
            blueprint = replace(blueprint, unknown_below=value)
        else:
            raise unknown_name(f"{blueprint.architecture} setting", option, [*blueprint.settings, *_SPEC_OPTIONS])
    return blueprint
