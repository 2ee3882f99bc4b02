"""The pose estimator: pictures in order go in, and each person's joints come out, in a row that stays theirs."""

import os
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from skeleton_zoo._util.messages import unknown_name
from skeleton_zoo.skeletons.builtin import as_layout
from skeleton_zoo.skeletons.layout import Layout
from skeleton_zoo.skeletons.spec import InputSpec
from skeleton_zoo.video.following import Follower, hand_of
from skeleton_zoo.video.parts import Bodies, Hands, Sighting

LAYOUT_OF = {"body": "mediapipe33", "hands": "hand21", "both": "holistic75"}
MOST_PEOPLE = 16
_USUAL_RATE = {"body": 10.0, "hands": 15.0, "both": 15.0}  # Frames a second. Fingers are quicker than limbs.


@dataclass(frozen=True)
class Settings:
    """What to estimate: "body", "hands" or "both", of up to how many people, at about how many frames a second."""

    estimator: str = "body"
    people: int = 1
    pose_rate: float = _USUAL_RATE["body"]

    @classmethod
    def of(
        cls,
        estimator: str | None = None,
        people: int | None = None,
        pose_rate: float | None = None,
        likely: InputSpec | Layout | None = None,
    ) -> "Settings":
        """The user's options, else what the model `likely` was trained on, else one body."""
        if estimator is None:
            estimator = _estimator_for(likely)
        if estimator not in LAYOUT_OF:
            raise unknown_name("estimator", estimator, LAYOUT_OF)
        if people is None:
            people = likely.people if isinstance(likely, InputSpec) and estimator != "hands" else 1
        if people not in range(1, MOST_PEOPLE + 1):
            raise ValueError(f"people must be a whole number from 1 to {MOST_PEOPLE}, not {people}.")
        if pose_rate is not None and not pose_rate >= 1:
            raise ValueError(f"pose_rate must be at least 1 frame a second, not {pose_rate}.")
        return cls(estimator, int(people), float(pose_rate or _USUAL_RATE[estimator]))

    @cached_property
    def layout(self) -> Layout:
        return as_layout(LAYOUT_OF[self.estimator]).replace(dims=2)

    @property
    def rows(self) -> int:
        """How many skeletons a frame has room for. With "hands", each hand is one."""
        return self.people * (2 if self.estimator == "hands" else 1)


def _estimator_for(likely: InputSpec | Layout | None) -> str:
    if isinstance(likely, InputSpec):
        if stored := likely.convention and likely.convention.estimator:
            return stored
        likely = likely.clip_layout
    return next((name for name, layout in LAYOUT_OF.items() if likely and likely.name == layout), "body")


def usable_cores() -> int:
    """The cores that this process may use, or fewer if OMP_NUM_THREADS says so."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return max(min(cores, int(limit)), 1) if limit.isdecimal() else cores


class Estimator:
    """Call it with each picture and its time, for (rows, joints, 3): x and y in pixels and a score, or NaN."""

    def __init__(self, settings: Settings, threads: int | None = None) -> None:
        threads = threads or min(usable_cores(), 4)
        self.settings = settings
        self._follow = Follower((Hands if settings.estimator == "hands" else Bodies)(threads), settings.rows)
        self._hands = Hands(threads) if settings.estimator == "both" else None
        self.reset()

    def reset(self) -> None:
        """Get ready for another video."""
        self._follow.reset()
        self._last_hands: dict[tuple[int, int], Sighting] = {}

    @property
    def left_out(self) -> bool:
        """Whether more people were found than the settings have room for."""
        return self._follow.left_out

    def __call__(self, picture: np.ndarray, time: float) -> np.ndarray:
        frame = np.full((self.settings.rows, len(self.settings.layout.joints), 3), np.nan, np.float32)
        last_hands, self._last_hands = self._last_hands, {}
        for row, sighting in enumerate(self._follow(picture, time)):
            if not sighting:
                continue
            frame[row, : len(sighting.joints)] = sighting.joints
            for side in (0, 1):
                if self._hands and (
                    hand := hand_of(self._hands, picture, sighting.joints, side, last_hands.get((row, side)))
                ):
                    self._last_hands[row, side] = hand
                    frame[row, Bodies.joints + side * Hands.joints :][: Hands.joints] = hand.joints
        return frame
