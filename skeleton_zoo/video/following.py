"""Following bodies or hands from picture to picture, each in a row that stays theirs."""

import math

import numpy as np

from skeleton_zoo.video.crops import Crop, direction
from skeleton_zoo.video.parts import Bodies, Hands, Sighting

_SEARCH_EVERY = 0.25  # Seconds between looks for newcomers, while there is room for one.
_CHECK_EVERY = 2.0  # And while there is none, to be able to say that somebody was left out.
_FAIR_DETECTION, _SURE_DETECTION = 0.6, 0.75
_SAME = 0.1  # Of a crop's side: two sightings that are nearer than this are one.
_SAME_PLACE = 0.5  # Likewise.
_EXPECTED_FOR = 5.0  # Seconds after someone was last seen beyond doubt.
_SMALLEST_CROP = 8  # Pixels.


class Follower:
    """The detector runs only to find newcomers; after that each sighting says where to look for the next."""

    def __init__(self, part: Bodies | Hands, rows: int) -> None:
        self._part, self._rows = part, rows
        self.reset()

    def reset(self) -> None:
        self.left_out = False  # Whether somebody was found for whom there was no row.
        self._current: list[Sighting | None] = [None] * self._rows
        self._last_places = np.full((self._rows, 2), np.nan)
        self._last_seen, self._last_sure = np.full(self._rows, -np.inf), np.zeros(self._rows)
        self._searched, self._searches = -math.inf, 0

    def __call__(self, picture: np.ndarray, time: float) -> list[Sighting | None]:
        before, self._current = self._current, [None] * self._rows
        for row, last in enumerate(before):
            if last and (sighting := self._measure(picture, last.next_crop)):
                next_crop = _steadied(last.next_crop, sighting.next_crop, self._part.slack)
                self._place(row, sighting._replace(next_crop=next_crop), time)
        lost = any(last and not now for last, now in zip(before, self._current, strict=True))
        has_room = not all(self._current) or bool(self._doubtful(time))
        due = time - self._searched >= (_SEARCH_EVERY if has_room else _CHECK_EVERY)
        if lost or not any(self._current) or (due and (has_room or not self.left_out)):
            self._search(picture, Crop.whole(picture), time, enough=_SURE_DETECTION)
        if due:
            # Small people show only in a part of the picture. After the first picture, the parts take turns.
            tiles = Crop.tiles(picture)
            for tile in [tiles[self._searches % len(tiles)]] if self._searches else tiles:
                if not all(self._current):
                    self._search(picture, tile, time, enough=math.inf)  # Enlarged, a bottle scores as well.
            self._searched, self._searches = time, self._searches + 1
        return self._current

    def _doubtful(self, time: float) -> list[int]:
        """Rows that may have slid from a person on to the furniture."""
        return np.flatnonzero(time - self._last_sure > _CHECK_EVERY / 2).tolist()

    def _place(self, row: int, sighting: Sighting, time: float) -> None:
        self._current[row], self._last_places[row], self._last_seen[row] = sighting, sighting.next_crop.centre, time
        if sighting.sure:
            self._last_sure[row] = time

    def _search(self, picture: np.ndarray, within: Crop, time: float, enough: float) -> None:
        """Take in newcomers whose joints are beyond doubt, or whose detection scores `enough` by itself."""
        for score, crop in sorted(self._part.find(picture, within), key=lambda found: -found[0] * found[1].side):
            if any(seen and _near(seen.next_crop, crop) for seen in self._current):
                continue
            rows = [row for row, seen in enumerate(self._current) if not seen]
            # Someone just lost at this very place, as in a fall, needs less proof than a newcomer.
            expected = [row for row in rows if time - self._last_sure[row] < _EXPECTED_FOR]
            expected = [row for row in expected if self._steps(row, crop) < _SAME_PLACE]
            rough = self._measure(picture, crop) if expected or score >= _FAIR_DETECTION else None
            if not rough or not (sighting := self._measure(picture, rough.next_crop)):
                continue
            proven = score >= enough or (score >= _FAIR_DETECTION and rough.sure and sighting.sure)
            if not rows and proven and sighting.sure:
                rows = self._doubtful(time)
                self.left_out |= not rows and score >= _SURE_DETECTION
            row = self._row_for(sighting, expected or (rows if proven else []), time)
            if row is not None:
                self._place(row, sighting._replace(sure=proven), time)

    def _row_for(self, sighting: Sighting, rows: list[int], time: float) -> int | None:
        """Whoever comes back near where they were lost is the same person. Others get an unused row first.

        A row rests before it passes to someone elsewhere, or the change would look like one person's leap.
        """
        steps = {row: np.nan_to_num(self._steps(row, sighting.next_crop), nan=_SAME_PLACE) for row in rows}
        rested = time - self._last_seen > self._part.rest
        fit = [row for row in rows if steps[row] < _SAME_PLACE or rested[row] or self._current[row]]
        return min(fit, key=steps.__getitem__, default=None)

    def _steps(self, row: int, crop: Crop) -> float:
        """How many of its own sides a crop is from where a row was last seen; NaN if it never was."""
        return float(np.hypot(*(self._last_places[row] - crop.centre)) / max(crop.side, _SMALLEST_CROP))

    def _measure(self, picture: np.ndarray, crop: Crop) -> Sighting | None:
        """What is in the crop, unless it is nobody, or somebody who has a row already."""
        sighting = _measured(self._part, picture, crop)
        if sighting and any(seen and _coincide(sighting, seen, self._part.core) for seen in self._current):
            return None
        return sighting


def hand_of(hands: Hands, picture: np.ndarray, body: np.ndarray, side: int, last: Sighting | None) -> Sighting | None:
    """The left (0) or right hand of a body's joints: where it last was, or else where those joints put it."""
    wrist, pinky, index = body[[15 + side, 17 + side, 19 + side], :2]
    if body[15 + side, 2] < 0.1:
        return None
    knuckles = (2 * index + pinky) / 3
    # A hand that points at the camera is no smaller for it.
    size = float(max(5.4 * np.hypot(*(knuckles - wrist)), 0.9 * np.hypot(*(body[11, :2] - body[12, :2]))))

    def at_wrist(crop: Crop) -> Sighting | None:
        if not (hand := _measured(hands, picture, crop)):
            return None
        own, other = np.hypot(*(body[[15 + side, 16 - side], :2] - hand.joints[0, :2]).T)
        return hand if own <= min(other + size / 6, size / 2) else None

    if last and (hand := at_wrist(last.next_crop)):
        return hand
    rough = at_wrist(Crop(knuckles, size, direction(knuckles - wrist)))
    return rough and (at_wrist(rough.next_crop) or rough)


def _measured(part: Bodies | Hands, picture: np.ndarray, crop: Crop) -> Sighting | None:
    return part.measure(picture, crop) if _SMALLEST_CROP <= crop.side <= 20 * max(picture.shape) else None


def _steadied(old: Crop, new: Crop, slack: float) -> Crop:
    """A crop hardly follows changes under `slack` of its side, or it and the joints would shake each other."""
    moves = np.array([new.centre - old.centre, (new.up * new.side - old.up * old.side) / 2])
    share = min(float(np.abs(moves).max() / (slack * old.side)) ** 2, 1) if slack else 1
    up = direction(old.up + share * (new.up - old.up))
    return Crop(old.centre + share * moves[0], old.side + share * (new.side - old.side), up)


def _near(first: Crop, second: Crop) -> bool:
    return bool(np.hypot(*(first.centre - second.centre)) < _SAME * min(first.side, second.side))


def _coincide(first: Sighting, second: Sighting, core: tuple[int, ...]) -> bool:
    gaps = np.hypot(*(first.joints[core, :2] - second.joints[core, :2]).T)
    return bool(np.median(gaps) < _SAME / 2 * max(first.next_crop.side, second.next_crop.side))
