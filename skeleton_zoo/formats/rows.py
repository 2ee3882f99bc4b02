"""One live frame at a time, understood as `read` understands a file's."""

from dataclasses import replace
from typing import Any

import numpy as np

from skeleton_zoo.formats.infer.decoder import Decoder
from skeleton_zoo.formats.infer.meaning import Options, settle
from skeleton_zoo.formats.limits import MAX_PEOPLE
from skeleton_zoo.formats.parsers.arrays import poses_of_array
from skeleton_zoo.formats.parsers.nested_frames import people_in, stacked
from skeleton_zoo.formats.poses import Poses
from skeleton_zoo.formats.registry import naming
from skeleton_zoo.skeletons.clip import mark_missing
from skeleton_zoo.skeletons.layout import Layout

_MOST_FORMS = 256  # Each subset of named joints is a form of its own.


class FrameReader:
    """Turns a frame into float32 (people, joints, 2 or 3), with NaN for missing joints and those of low score.

    A frame is an array or nested list, flat or (joints, channels), with or without a people axis; a list of joints
    with x, y, z and visibility as keys or attributes; or None or an empty list for nobody. The options are `read`'s.
    The first frame with somebody in it settles `layout`, which until then is the given or likely one, or None.
    """

    def __init__(
        self, layout: Layout | str | None = None, channels: str | None = None, *, likely: Layout | None = None
    ) -> None:
        self._options = Options.of(layout, channels, likely)
        self._decoders: dict[object, Decoder] = {}
        self.layout = self._options.layout or self._options.likely

    def __call__(self, row: Any) -> np.ndarray:
        try:
            poses = poses_of_array(row) if isinstance(row, np.ndarray) else stacked(people_in(row))
            decoder = self._decoders.get(poses.form) or self._settle(poses)
        except ValueError:
            with naming("the frame"):
                raise
        if decoder is None:
            shape = (len(self.layout.joints), self.layout.dims) if self.layout else (0, 2)
            return np.full((1, *shape), np.nan, np.float32)
        values = poses.values
        if len(values) > 1 or values.shape[1] > MAX_PEOPLE:
            raise ValueError(f"Cannot read the frame: its shape {np.shape(row)} is that of a clip; give one at a time.")
        points = decoder(values.reshape(values.shape[1], 1, -1))
        return mark_missing(points, decoder.layout)[:, 0]

    def _settle(self, poses: Poses) -> Decoder | None:
        if not poses.has_numbers():
            return None
        settled = self.layout if self._decoders else None
        options = replace(self._options, layout=settled, likely=settled, fixed_axes=True) if settled else self._options
        decoder = settle([poses], options)
        if settled and decoder.layout != settled:
            raise ValueError(f"it is {decoder.layout.dims}-D, but the frames before it were {settled.dims}-D")
        if not settled and np.isnan(decoder(poses.values.reshape(*poses.values.shape[:2], -1))).all():
            return None  # Estimators make up joints of low score for an empty room, and those say nothing of the axes.
        if len(self._decoders) >= _MOST_FORMS:
            self._decoders.clear()
        self._decoders[poses.form], self.layout = decoder, decoder.layout
        return decoder
