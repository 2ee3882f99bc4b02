"""One live frame at a time, understood as `read` understands a file's."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from skeleton_zoo._util.messages import say
from skeleton_zoo.formats.infer.axes import UnsettledError
from skeleton_zoo.formats.infer.decoder import Decoder
from skeleton_zoo.formats.infer.meaning import infer
from skeleton_zoo.formats.infer.options import Options
from skeleton_zoo.formats.infer.tools import tool_of
from skeleton_zoo.formats.limits import MAX_PEOPLE
from skeleton_zoo.formats.parsers.arrays import poses_of_array
from skeleton_zoo.formats.parsers.nested_frames import people_in, stacked
from skeleton_zoo.formats.poses import Poses
from skeleton_zoo.formats.registry import naming
from skeleton_zoo.skeletons import InputSpec, Layout
from skeleton_zoo.skeletons.clip import mark_missing, with_scores
from skeleton_zoo.skeletons.convention import Convention

_MOST_FORMS = 256  # Each subset of named joints is a form of its own.
_PATIENCE = 15  # Frames.


class FrameReader:
    """Turns a frame into float32 (people, joints, 2 or 3), with NaN for missing joints and those of low score.

    A frame is an array or nested list, flat or (joints, channels), with or without a people axis; a list of joints
    with x, y, z and visibility as keys or attributes; or None or an empty list for nobody. The options are `read`'s.
    The first frame that shows how to read it settles `layout` and `convention`. Frames that leave a doubt count as
    nobody, and the fifteenth raises the question. Posture never turns a stream.
    """

    def __init__(
        self,
        layout: Layout | str | None = None,
        channels: str | None = None,
        *,
        axes: str | Iterable[str] | None = None,
        min_score: float | None = None,
        likely: InputSpec | Layout | None = None,
    ) -> None:
        self._options = Options.of(layout, channels, likely, axes, min_score)
        self._decoders: dict[object, Decoder] = {}
        self._doubts = 0
        self.layout, self.convention = self._options.layout or self._options.likely, Convention()

    def __call__(self, row: Any) -> np.ndarray:
        return self.scored(row)[..., :-1]

    def scored(self, row: Any) -> np.ndarray:
        """The frame with each joint's score after its coordinates."""
        with naming("the frame"):
            poses = poses_of_array(row) if isinstance(row, np.ndarray) else stacked(people_in(row))
            poses.tool = poses.tool or tool_of(row)
            if len(poses.values) > 1 or poses.values.shape[1] > MAX_PEOPLE or poses.takes:
                raise ValueError(f"its shape {np.shape(row)} is that of a clip; give one at a time")
            decoder = self._decoders.get(poses.form) or self._settle(poses)
        if decoder is None:
            shape = (len(self.layout.joints), self.layout.dims) if self.layout else (0, 2)
            return with_scores(np.full((1, *shape), np.nan, np.float32), None)
        points, scores = decoder(poses.values.reshape(poses.values.shape[1], 1, -1))
        return with_scores(mark_missing(points, decoder.layout), scores)[:, 0]

    def _settle(self, poses: Poses) -> Decoder | None:
        if not poses.has_numbers():
            return None
        try:
            decoder, notices = infer([poses], self._options, live=True)
        except UnsettledError:
            self._doubts += 1
            if self._doubts >= _PATIENCE:
                raise
            return None
        if not self._decoders:
            if np.isnan(decoder(poses.values.reshape(*poses.values.shape[:2], -1))[0]).all():
                return None  # Estimators make up joints of low score for an empty room.
            self.layout, self.convention = decoder.layout, decoder.convention
            said = replace(self._options.said, axes=decoder.layout.axes)
            self._options = replace(self._options, layout=self.layout, said=said, dims=decoder.layout.dims)
            for notice in notices:
                say(f"The stream: {notice}.")
        elif self.layout and decoder.layout != self.layout:
            raise ValueError(f"it is {decoder.layout.dims}-D, but the frames before it were {self.layout.dims}-D")
        if len(self._decoders) >= _MOST_FORMS:
            self._decoders.clear()
        self._decoders[poses.form] = decoder
        return decoder
