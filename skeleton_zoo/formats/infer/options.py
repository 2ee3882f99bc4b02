"""What the caller knows about the files."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from skeleton_zoo.formats.infer.axes import as_axes
from skeleton_zoo.formats.infer.channels import as_channels
from skeleton_zoo.skeletons.builtin import BODY, LAYOUTS, as_layout
from skeleton_zoo.skeletons.convention import Convention
from skeleton_zoo.skeletons.layout import IMAGE_AXES, Layout
from skeleton_zoo.skeletons.spec import InputSpec
from skeleton_zoo.video.estimator import Settings


@dataclass(frozen=True)
class Options:
    """The user's `layout` and what else they `said`; a model's `likely` layout and its `training` files' reading."""

    layout: Layout | None = None
    said: Convention = field(default_factory=Convention)
    likely: Layout | None = None
    training: Convention = field(default_factory=Convention)
    fps: float | None = None
    dims: int | None = None
    video: Settings = field(default_factory=Settings)

    @classmethod
    def of(
        cls,
        layout: Layout | str | None = None,
        channels: str | None = None,
        likely: InputSpec | Layout | str | None = None,
        axes: str | Iterable[str] | None = None,
        min_score: float | None = None,
        fps: float | None = None,
        **video: Any,
    ) -> "Options":
        """From the keywords of `read`. A `Layout` object fixes its axes and dimensions, which a name does not."""
        if min_score is not None and not 0 <= min_score <= 1:
            raise ValueError(f"min_score must be from 0 to 1, also for scores in per cent, not {min_score}.")
        own = layout if isinstance(layout, Layout) else None
        chosen = own and (own.name in LAYOUTS or own.axes != IMAGE_AXES)  # Or they may be just the default.
        said = Convention(as_channels(channels), as_axes(axes) or (own.axes if own and chosen else None), min_score)
        training = likely.convention if isinstance(likely, InputSpec) else Convention()
        settings = Settings.of(likely=as_layout(likely) if isinstance(likely, str) else likely, **video)
        likely = likely.clip_layout if isinstance(likely, InputSpec) else likely
        given, expected = (None if each is None else as_layout(each) for each in (layout, likely))
        # A model for every layout says nothing about any.
        return cls(
            given, said, None if expected == BODY else expected, training, fps, own.dims if own else None, settings
        )

    def is_likely(self, layout: Layout) -> bool:
        return self.likely is not None and self.likely.joints == layout.joints
