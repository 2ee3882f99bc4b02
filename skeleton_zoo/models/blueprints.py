"""Making a blueprint for an architecture or a preset, and adapting one to other classes or another layout."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from skeleton_zoo._util.messages import unknown_name
from skeleton_zoo.blueprint import Blueprint
from skeleton_zoo.models.architectures import ARCHITECTURES
from skeleton_zoo.models.presets import PRESETS
from skeleton_zoo.skeletons import InputSpec, Layout, as_layout
from skeleton_zoo.skeletons.builtin import BODY
from skeleton_zoo.skeletons.mapping import is_body

IDLE_NAMES = ("none", "idle", "neutral", "nothing", "background", "no action", "no_action")
_SPEC_OPTIONS = ("frames", "people", "duration", "idle_class", "held_poses", "depth_optional")


def blueprint_for(
    name: str, classes: Iterable[str] | None = None, layout: Layout | str | None = None, **options: Any
) -> Blueprint:
    """The blueprint of an untrained architecture or preset."""
    architecture = name
    if preset := PRESETS.get(name):
        benchmark = preset.benchmark
        architecture, options = preset.architecture, {"people": benchmark.people, **preset.options, **options}
        classes, layout = benchmark.classes if classes is None else classes, layout or preset.layout or benchmark.layout
    elif name not in ARCHITECTURES:
        raise unknown_name("model", name, [*PRESETS, *ARCHITECTURES])
    if classes is None or layout is None:
        wanted = "classes=[...]" if layout else "classes=[...] and layout=..."
        raise ValueError(f"{name} has no trained weights to take its classes from; load it with {wanted}.")
    design, layout = ARCHITECTURES[architecture], as_layout(layout)
    settings = dict(design.settings)
    if design.family == "ggcn":
        settings["width"] = 3 * len(as_layout(preset.benchmark.layout if preset else layout).joints)
    return adapt(Blueprint(architecture, InputSpec(layout, design.frames), ("",), settings), classes, layout, **options)


def adapt(
    blueprint: Blueprint, classes: Iterable[str] | None = None, layout: Layout | str | None = None, **options: Any
) -> Blueprint:
    """The same architecture for other classes, another layout or other options."""
    spec, settings = blueprint.spec, dict(blueprint.settings)
    names = blueprint.classes
    if classes is not None:
        if isinstance(classes, str) or not isinstance(classes, Iterable):
            raise ValueError(f"classes must be a list of names, not {classes!r}.")
        names = tuple(map(str, classes))
        idle = next((name for name in names if name.lower() in IDLE_NAMES), None)
        spec = spec if names == blueprint.classes else replace(spec, idle_class=idle)
    if layout is not None:
        layout = as_layout(layout)
        if layout.joints != spec.layout.joints and settings.get("adjacency"):
            settings["adjacency"] = None
        if settings.get("unseen_joints"):
            settings["unseen_joints"] = []
        canonical = blueprint.architecture == "pocket_gcn" and is_body(layout)
        spec = replace(
            spec,
            layout=BODY.replace(dims=layout.dims) if canonical else layout,
            source_layout=layout if canonical else None,
            depth_optional=spec.depth_optional and layout.dims == 3,
        )
    for option, value in options.items():
        if option in _SPEC_OPTIONS:
            spec = replace(spec, **{option: value})
        elif option in settings:
            settings[option] = value.tolist() if hasattr(value, "tolist") else value
        else:
            raise unknown_name(f"{blueprint.architecture} setting", option, [*settings, *_SPEC_OPTIONS])
    return Blueprint(blueprint.architecture, spec, names, settings)
