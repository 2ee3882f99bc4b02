"""The pose estimator: pictures in order go in, and each person's joints come out, in a row that stays theirs."""

import math
import os
from dataclasses import dataclass

import numpy as np

from skeleton_zoo._util.messages import unknown_name
from skeleton_zoo.skeletons.builtin import as_layout
from skeleton_zoo.skeletons.layout import Layout
from skeleton_zoo.skeletons.spec import InputSpec
from skeleton_zoo.video.crops import Crop, direction
from skeleton_zoo.video.parts import Bodies, Hands, Sighting

LAYOUT_OF = {"body": "mediapipe33", "hands": "hand21", "both": "holistic75"}
MOST_PEOPLE = 16
_USUAL_RATE = {"body": 10.0, "hands": 15.0, "both": 15.0}  # Frames a second. Fingers are quicker than limbs.
_SEARCH_EVERY = 0.25  # Seconds between looks for newcomers, while somebody is being followed.
_SAME = 0.1  # Of a crop's side: two sightings that are nearer than this are one.
_SMALLEST_CROP = 8  # Pixels.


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

    @property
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


class Follower:
    """Follows bodies or hands. The detector runs only to find newcomers; after that each sighting leads to the next."""

    def __init__(self, part: Bodies | Hands, rows: int) -> None:
        self._part, self._rows = part, rows
        self.reset()

    def reset(self) -> None:
        self.left_out = False  # Whether somebody was found for whom there was no row.
        self._current: list[Sighting | None] = [None] * self._rows
        self._last_places = np.full((self._rows, 2), np.nan)
        self._searched = -math.inf

    def __call__(self, picture: np.ndarray, time: float) -> list[Sighting | None]:
        before, self._current = self._current, [None] * self._rows
        for row, last in enumerate(before):
            self._current[row] = last and self._measure(picture, last.next_crop)
        lost = any(last and not now for last, now in zip(before, self._current, strict=True))
        due = lost or not any(self._current) or abs(time - self._searched) >= _SEARCH_EVERY
        if due and not all(self._current):
            self._searched = time
            self._search(picture)
        for row, sighting in enumerate(self._current):
            if sighting:
                self._last_places[row] = sighting.next_crop.centre
        return self._current

    def _search(self, picture: np.ndarray) -> None:
        for crop in self._part.find(picture, Crop.whole(picture)):
            if any(seen and _near(seen.next_crop, crop) for seen in self._current):
                continue
            if not (sighting := self._measure(picture, crop)):
                continue
            if not (free := [row for row, seen in enumerate(self._current) if not seen]):
                self.left_out = True
                return
            # Someone who comes back near where they were lost is the same person. Others get an unused row first.
            distances = np.hypot(*(self._last_places[free] - sighting.next_crop.centre).T) / sighting.next_crop.side
            self._current[free[np.nan_to_num(distances, nan=0.5).argmin()]] = sighting

    def _measure(self, picture: np.ndarray, crop: Crop) -> Sighting | None:
        """What is in the crop, unless it is nobody, or somebody who has a row already."""
        sighting = self._part.measure(picture, crop) if _is_sensible(crop, picture) else None
        if sighting and any(seen and _coincide(sighting, seen, self._part.core) for seen in self._current):
            return None
        return sighting


def _is_sensible(crop: Crop, picture: np.ndarray) -> bool:
    return _SMALLEST_CROP <= crop.side <= 20 * max(picture.shape)


def _near(first: Crop, second: Crop) -> bool:
    return bool(np.hypot(*(first.centre - second.centre)) < _SAME * min(first.side, second.side))


def _coincide(first: Sighting, second: Sighting, core: tuple[int, ...]) -> bool:
    gaps = np.hypot(*(first.joints[core, :2] - second.joints[core, :2]).T)
    return bool(np.median(gaps) < _SAME / 2 * max(first.next_crop.side, second.next_crop.side))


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
            for side in (0, 1) if self._hands else ():
                if hand := self._hand(picture, sighting.joints, side, last_hands.get((row, side))):
                    self._last_hands[row, side] = hand
                    frame[row, Bodies.joints + side * Hands.joints :][: Hands.joints] = hand.joints
        return frame

    def _hand(self, picture: np.ndarray, body: np.ndarray, side: int, last: Sighting | None) -> Sighting | None:
        """The left (0) or right hand of a body: where it last was, or else where the body's own joints put it."""
        assert self._hands
        wrist, pinky, index = body[[15 + side, 17 + side, 19 + side], :2]
        if body[15 + side, 2] < 0.1:
            return None
        knuckles = (2 * index + pinky) / 3
        # A hand that points at the camera is no smaller for it.
        size = max(5.4 * np.hypot(*(knuckles - wrist)), 0.9 * np.hypot(*(body[11, :2] - body[12, :2])))
        around = Crop(knuckles, float(size), direction(knuckles - wrist))

        def at_wrist(crop: Crop) -> Sighting | None:
            assert self._hands
            hand = self._hands.measure(picture, crop) if _is_sensible(crop, picture) else None
            if not hand:
                return None
            own, other = np.hypot(*(body[[15 + side, 16 - side], :2] - hand.joints[0, :2]).T)
            return hand if own <= min(other, size / 2) else None

        if last and (hand := at_wrist(last.next_crop)):
            return hand
        rough = at_wrist(around)
        return rough and at_wrist(rough.next_crop)
