"""Which clip, frame and person each row of a table belongs to."""

import re
from dataclasses import dataclass, replace

import numpy as np

from skeleton_zoo.formats.parsers import placing, timing
from skeleton_zoo.formats.parsers.cells import Table
from skeleton_zoo.formats.parsers.columns import IMAGE_NAME, Columns
from skeleton_zoo.formats.poses import Poses, Take

_TRACKER = re.compile("track|body|skeleton|individual", re.I)
_SHUFFLED = 0.35  # The share of rows that step back. It is a half after shuffling, and a third for clips of three.


@dataclass
class RowOrder:
    """Each row's position in the `takes`, which are laid end to end, and what else the row says."""

    table: Table
    frames: np.ndarray
    people: np.ndarray | None
    takes: tuple[Take, ...]
    sequence: bool | None
    numbers: np.ndarray | None
    times: np.ndarray | None
    chosen: dict[str, int | None]  # The column for "label", "image", "person" and "time".

    def describe(self, poses: Poses, slots: np.ndarray | None) -> Poses:
        """The poses with their takes, times and labels. `slots` has each row's place among the people."""
        poses = replace(poses, takes=self.takes, sequence=self.sequence)
        length, (present, first) = poses.values.shape[1], np.unique(self.frames, return_index=True)
        if self.numbers is not None:
            poses.numbers = np.interp(np.arange(length), present, self.numbers[first])
        if self.times is not None and (index := self.chosen["time"]) is not None:
            poses.fps, unit = timing.frame_rate(self.times[first], present, self.table.names[index])
            poses.times = np.interp(np.arange(length), present, self.times[first] / unit) if poses.fps else None
        if (index := self.chosen["image"]) is not None:
            poses.images = placing.frame_labels(*self.table.kinds(index), self.frames, length)
        if (index := self.chosen["label"]) is not None:
            names, codes = self.table.kinds(index)
            poses.labels = placing.frame_labels(names, codes, self.frames, length)
            if slots is not None and slots.any() and (codes != codes[first][present.searchsorted(self.frames)]).any():
                own = (slots == slot for slot in range(slots.max() + 1))
                poses.person_labels = [
                    placing.frame_labels(names, codes[rows], self.frames[rows], length) or [] for rows in own
                ]
        in_own_slots = slots is not None and self.people is not None and np.array_equal(slots, self.people)
        if in_own_slots and (index := self.chosen["person"]) is not None:
            poses.person_ids = self.table.kinds(index)[0]
        return poses


def row_order(
    table: Table, columns: Columns, *, joints: np.ndarray | None = None, items: np.ndarray | None = None
) -> RowOrder:
    """A long table gives each row's joint. Detections give the `items` that they came in, as frames of last resort."""
    chosen, keys = _columns_to_use(table, columns, long=joints is not None)
    times = None if chosen["time"] is None else timing.times_of(table, chosen["time"])
    numbers, series = _frame_numbers(table, chosen)
    timed = numbers is None and times is not None and bool(np.isfinite(times).all())
    clock = times if timed else items if numbers is None else numbers
    sequence = True if timed or chosen["frame"] is not None or any(role == "clip" for role, _ in keys) else None
    if numbers is None and joints is None and (index := columns.first("index")) is not None:
        counter = table.counts(index)
        if counter is not None and np.isfinite(counter).all():
            clock = counter if clock is None and placing.is_counter(counter) else clock
            numbers = counter if (np.diff(counter) >= 0).all() else None
    person = chosen["person"]
    if person is not None and _counts_clips(table, chosen, clock):
        keys, sequence, chosen["person"] = [*keys, ("clip", person)], True, None
    people = None if chosen["person"] is None else table.kinds(chosen["person"])[1]
    owners = placing.combined(len(table), people, joints)
    key = placing.combined(len(table), series, *(table.kinds(index)[1] for _, index in keys))
    take = _take_numbers(key, clock, owners, timed and not owners.any())
    if joints is None and not key.any() and take.max() > max(_SHUFFLED * len(table), 1):
        take, clock, people, sequence, timed = key, items, None, False, False

    frames, takes, start = np.empty(len(table), np.intp), [], 0
    order = np.argsort(take, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(take[order])) + 1)
    is_named = person is not None and person in columns.roles.get("person", []) and len(table.kinds(person)[0]) > 1
    if person is not None and is_named and len(groups) > 1 and not _TRACKER.search(table.names[person]):
        alone = placing.combined(len(table), take, table.kinds(person)[1]).max() == take.max()
        keys += [("subject", person)] * bool(alone)
    for rows in groups:
        own = _positions(None if clock is None else clock[rows], owners[rows], timed, by_row=joints is None)
        frames[rows] = start + own
        said = [(role, table.kinds(index)[0][table.kinds(index)[1][rows[0]]]) for role, index in keys]
        about = (" ".join(text for own, text in said if own == role) or None for role in ("clip", "subject", "split"))
        takes.append(Take(start, start := start + int(own.max()) + 1, *about))
    return RowOrder(table, frames, people, tuple(takes) if keys or takes[1:] else (), sequence, numbers, times, chosen)


def _columns_to_use(table: Table, columns: Columns, long: bool) -> tuple[dict[str, int | None], list[tuple[str, int]]]:
    """The one column for each role, going by what it holds, and the columns that tell clips apart."""
    roles = {role: [index for index in own if not table.is_blank(index)] for role, own in columns.roles.items()}

    def repeats(index: int) -> bool:
        return 2 * len(table.kinds(index)[0]) <= len(table) or len(table.kinds(index)[0]) == 1

    frames = [index for index in roles.get("frame", []) if table.counts(index) is not None]
    images = [index for index in roles.get("clip", []) if IMAGE_NAME.search(str(table.columns[index][0]))]
    images += [index for index in roles.get("frame", []) + roles.get("image", []) if index not in frames]
    ids = [index for index in roles.get("index", []) if table.names[index].strip().lower() in ("id", "idx")]
    ids = [index for index in ids if "joint" in roles or not long]
    ids = [index for index in ids if len(table.kinds(index)[0]) < len(table)]
    ids = [index for index in ids if frames or images or not placing.is_counter(table.counts(index))]
    # Of a name and a number for the same label, the name. A number for every row is no label.
    labels = sorted(roles.get("label", []), key=lambda index: table.counts(index) is not None)
    labels = [index for index in labels if len(table) < 50 or repeats(index) or table.counts(index) is None]
    options = {"frame": frames, "image": images, "time": roles.get("time", []), "label": labels}
    options["person"] = roles.get("person") or ids
    keys = [(role, index) for role in ("clip", "subject", "split") for index in roles.get(role, [])]
    keys = [(role, index) for role, index in keys if index not in images and (role != "clip" or repeats(index))]
    return {role: next(iter(own), None) for role, own in options.items()}, keys


def _frame_numbers(table: Table, chosen: dict[str, int | None]) -> tuple[np.ndarray | None, np.ndarray | None]:
    """Each row's frame number, and the series of images in which it counts."""
    if chosen["frame"] is not None and (numbers := table.counts(chosen["frame"])) is not None:
        if len(blank := np.flatnonzero(np.isnan(numbers))):
            raise ValueError(f"its data row {blank[0] + 1} has no frame number")
        return numbers, None
    if chosen["image"] is None:
        return None, None
    names, codes = table.kinds(chosen["image"])
    if numbered := placing.numbering(names):
        return numbered[0][codes], numbered[1][codes]
    # Photos of two classes may have one name.
    return placing.combined(
        len(table), codes, None if chosen["label"] is None else table.kinds(chosen["label"])[1]
    ), None


def _counts_clips(table: Table, chosen: dict[str, int | None], clock: np.ndarray | None) -> bool:
    """Whether a column such as id or player goes through clips in turn, rather than the people of one scene."""
    index, label = chosen["person"], chosen["label"]
    if index is None or _TRACKER.search(table.names[index]) or not (ids := table.kinds(index)[1]).any():
        return False
    labels = np.zeros_like(ids) if label is None else table.kinds(label)[1]
    for key in (ids, placing.combined(len(ids), ids, labels)):
        starts = np.flatnonzero(np.r_[True, np.diff(key) != 0])
        if len(starts) == key.max() + 1 <= len(key) / 2:
            if clock is None or (clock[starts[1:]] > clock[starts[1:] - 1]).all():
                return clock is None or label is not None
            lasts = (clock[np.r_[starts[1:], len(key)] - 1] != clock[starts]).all()
            return bool(lasts and np.ptp(clock[starts]) <= 1 and (len(starts) > 2 or labels[starts].any()))
    return False


def _take_numbers(key: np.ndarray, clock: np.ndarray | None, owners: np.ndarray, unsteady: bool) -> np.ndarray:
    """A new take starts where the `key` changes, and where the clock starts again."""
    order, restarts = np.arange(len(key)), np.zeros(len(key) - 1, bool)
    if clock is not None and ((steps_back := (np.diff(clock) < 0).any()) or key.any()):
        moments = placing.combined(len(key), np.unique(clock, return_inverse=True)[1], owners)
        order = np.argsort(key, kind="stable") if steps_back or placing.occurrences(moments).any() else order
        steps, repeated = np.diff(clock[order]), placing.occurrences(placing.combined(len(key), key, moments)) > 0
        restarts = (steps < 0) & np.isin(key[order][1:], key[repeated])
        if unsteady and np.mean(steps < 0) < _SHUFFLED / 2:  # Such a clock starts again without repeating itself.
            restarts |= steps < -3 * np.median(steps)
    takes = np.empty_like(key)
    takes[order] = np.r_[0, np.cumsum(restarts | (np.diff(key[order]) != 0))]
    return takes


def _positions(clock: np.ndarray | None, owners: np.ndarray, timed: bool, *, by_row: bool) -> np.ndarray:
    """The frame of each row of one take."""
    if clock is not None and not timed:
        return placing.from_zero(clock)
    if clock is not None:
        frames = timing.frames_of_times(clock)
        if not by_row or np.ptp(owners) or not placing.occurrences(frames).any():  # A coarse clock repeats itself.
            return frames
    takes_turns = np.count_nonzero(np.diff(owners)) > 2 * np.ptp(owners)
    return np.arange(len(owners)) if by_row and not takes_turns else placing.occurrences(owners)
