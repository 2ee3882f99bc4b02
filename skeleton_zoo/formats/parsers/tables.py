"""Wide tables, with a row for each frame, and long ones, with a row for each joint."""

import re
from dataclasses import replace

import numpy as np

from skeleton_zoo.formats.limits import MAX_JOINTS
from skeleton_zoo.formats.parsers import placing, timing
from skeleton_zoo.formats.parsers.cells import UNNAMED, Table
from skeleton_zoo.formats.parsers.columns import Columns, columns_of
from skeleton_zoo.formats.poses import Poses, Take
from skeleton_zoo.skeletons.builtin import LAYOUTS

Rows = slice | np.ndarray
_USUAL_WIDTHS = {len(layout.joints) * size for layout in LAYOUTS.values() for size in (2, 3, 4)} | {258, 1662}


def poses_of_table(table: Table) -> Poses:
    columns = columns_of(table.names)
    if not columns.joints:
        columns = _bare_columns(table, columns)
    indices = np.array(columns.points)
    values = table.numbers(indices.ravel().tolist())
    rows = _filled_rows(table, columns, values)
    values = values[rows].reshape(-1, *indices.shape)
    times = _times(table, columns, rows)
    numbers = _frame_numbers(table, columns, rows)
    frames = timing.frames_of_times(times) if numbers is None and times is not None else numbers
    people = _codes(table, columns.first("person"), rows)
    if columns.joints == ("",):
        poses, frames = _long(table, columns, rows, values[:, 0, 0], frames, people)
    else:
        poses, frames = _wide(table, columns, rows, values, frames, people)
    return _described(poses, table, columns, rows, frames, times)


def poses_of_detections(detections: Poses, rows: np.ndarray, table: Table | None) -> Poses:
    """Detections (1, n, ...) in their frames. Each is from one of `rows`, which a table may give numbers and ids."""
    if table is None:
        return replace(detections, values=placing.placed(detections.values[0], rows))
    columns = columns_of(table.names)
    times, frames = _times(table, columns, rows), _frame_numbers(table, columns, rows)
    if frames is None and times is not None:
        frames = timing.frames_of_times(times)
    frames = rows if frames is None else frames
    people = _codes(table, columns.first("person") if "person" in columns.roles else columns.first("index"), rows)
    poses = replace(detections, values=placing.placed(detections.values[0], frames, people))
    return _described(poses, table, columns, rows, frames, times)


def _described(
    poses: Poses, table: Table, columns: Columns, rows: Rows, frames: np.ndarray, times: np.ndarray | None
) -> Poses:
    """The poses with the table's frame rate and labels."""
    if times is not None:
        poses.fps = timing.frame_rate(times, frames, table.names[columns.roles["time"][0]])
    if "label" in columns.roles:
        # Of a name and a number for the same label, the name.
        label = min(columns.roles["label"], key=lambda index: table.counts(index) is not None)
        names, codes = table.kinds(label)
        poses.labels = placing.frame_labels(names, codes[rows], frames, poses.values.shape[1])
    return poses


def _bare_columns(table: Table, columns: Columns) -> Columns:
    """Where names say nothing, every column of numbers is a coordinate, except for a leading counter or clock."""
    roles = {role: list(indices) for role, indices in columns.roles.items()}
    taken = {index for indices in roles.values() for index in indices}
    free = [index for index in range(len(table.names)) if index not in taken]
    numbered = [index for index in free if table.names[index].isdigit()]
    if 2 * len(numbered) > len(free):
        free = sorted(numbered, key=lambda index: int(table.names[index]))
    if len(free) > 2 and table.names[free[-1]] == UNNAMED and _is_blank(table, free[-1]):
        free = free if _is_blank(table, free[-2]) else free[:-1]  # A separator ends each row; a joint blanks more.
    for index in dict.fromkeys(free[:2] + free[-1:]):
        if table.counts(index) is None and not any(re.match(r"[-+.\d]", name) for name in table.kinds(index)[0]):
            roles.setdefault("label", []).append(index)
            free.remove(index)
    if free and not {"frame", "index"} & roles.keys() and (first := table.counts(free[0])) is not None:
        if _is_counter(first) and (first[0] <= 1 or len(free) not in _USUAL_WIDTHS):
            roles["index"] = [free.pop(0)]
        elif (
            len(free) - 1 in _USUAL_WIDTHS
            and len(free) not in _USUAL_WIDTHS
            and (np.diff(first[~np.isnan(first)]) > 0).all()
        ):
            roles["time"] = [free.pop(0)]
    if len(free) < 2:
        raise ValueError("it has no columns of coordinates, such as nose_x and nose_y")
    return Columns((), "", [[free]], roles)


def _is_blank(table: Table, index: int) -> bool:
    return table.kinds(index)[0] == [""]


def _is_counter(numbers: np.ndarray | None) -> bool:
    if numbers is None:
        return False
    numbers = numbers[~np.isnan(numbers)]
    steps = np.diff(numbers)
    return bool(len(steps) and (numbers % 1 == 0).all() and steps.min() > 0 and np.median(steps) == 1)


def _filled_rows(table: Table, columns: Columns, values: np.ndarray) -> Rows:
    """Leaves out rows of bare separators, unless that is the only way the table has to show a frame with nobody."""
    blank = np.flatnonzero(np.isnan(values[:, 0]))
    blank = blank[np.isnan(values[blank]).all(axis=1)]
    others = [indices[0] for indices in columns.roles.values() if len(blank) and not _is_blank(table, indices[0])]
    for index in others:
        names, codes = table.kinds(index)
        blank = blank[codes[blank] == (names.index("") if "" in names else -1)]
    if not others:
        blank = blank[blank == np.arange(len(values) - len(blank), len(values))]
    return np.delete(np.arange(len(values)), blank) if 0 < len(blank) < len(values) else slice(None)


def _codes(table: Table, index: int | None, rows: Rows) -> np.ndarray | None:
    if index is None:
        return None
    codes = table.kinds(index)[1][rows]
    return (np.cumsum(np.bincount(codes) > 0) - 1)[codes]


def _frame_numbers(table: Table, columns: Columns, rows: Rows) -> np.ndarray | None:
    for index in columns.roles.get("frame", []):
        numbers = table.counts(index)
        if numbers is None:  # Names of images.
            names, codes = table.kinds(index)
            numbers = np.array([placing.last_number(name) for name in names], float)[codes]
        if not np.isnan(numbers).all():
            if len(blank := np.flatnonzero(np.isnan(numbers[rows]))):
                raise ValueError(f"its data row {blank[0] + 1} has no frame number")
            return placing.from_zero(numbers[rows])
    return None


def _times(table: Table, columns: Columns, rows: Rows) -> np.ndarray | None:
    if (index := columns.first("time")) is None:
        return None
    if (times := table.counts(index)) is None:
        names, codes = table.kinds(index)
        times = timing.written_times(names)[codes]
    return times[rows]


def _wide(
    table: Table, columns: Columns, rows: Rows, values: np.ndarray, frames: np.ndarray | None, people: np.ndarray | None
) -> tuple[Poses, np.ndarray]:
    index = columns.first("index")
    takes: tuple[Take, ...] = ()
    if people is None and "frame" in columns.roles:
        people = _codes(table, index, rows)
        people = None if people is not None and people.max() + 1 == len(people) else people
    if frames is not None and "frame" not in columns.roles and people is None and placing.occurrences(frames).any():
        frames = None  # A coarse clock repeats itself.
    if frames is None:
        counter = None if index is None else table.counts(index)
        if people is not None and np.count_nonzero(np.diff(people)) > 2 * people.max():
            frames = placing.occurrences(people)
        elif counter is not None and _is_counter(counter) and not np.isnan(counter[rows]).any():
            frames = placing.from_zero(counter[rows])
        else:
            frames = np.arange(len(values))
    elif (steps := np.diff(frames)).min(initial=0) < 0:
        owners = 0 if people is None else people
        if placing.occurrences(frames * len(frames) + owners).any():  # Takes one after another, each counted anew.
            frames = np.r_[0, np.where(steps < 0, 1, steps).cumsum()]
            takes = tuple(map(Take, starts := [0, *frames[1:][steps < 0].tolist()], [*starts[1:], int(frames[-1]) + 1]))
    grid = placing.placed(values, frames, people)
    grid = np.moveaxis(grid, 2, 1).reshape(-1, grid.shape[1], *grid.shape[3:])
    if not columns.joints:
        return Poses(grid[:, :, 0], takes=takes), frames
    return Poses(grid, columns.joints, columns.channels, takes=takes), frames


def _long(
    table: Table, columns: Columns, rows: Rows, values: np.ndarray, frames: np.ndarray | None, people: np.ndarray | None
) -> tuple[Poses, np.ndarray]:
    names, joints = _joints(table, columns, rows, frames, len(values))
    named = np.array([bool(name) for name in names])
    count = len(names)
    if frames is None:
        frames = placing.occurrences(joints if people is None else joints + count * people)
    ids = 1 if people is None else int(people.max()) + 1
    pairs, pair = np.unique(frames * ids + (0 if people is None else people), return_inverse=True)
    slots = placing.slots_of(pairs // ids, pairs % ids)[pair]
    grid = placing.empty_grid(slots, frames, (count, values.shape[1]), values.size)
    cells = (slots * grid.shape[1] + frames) * count + joints
    if np.bincount(cells).max() > 1:
        if slots.any() or (np.diff(frames) < 0).any():
            raise ValueError("it has the same joint twice for one frame and person; keep one recording in a file")
        slots = placing.occurrences(cells)
        grid = placing.empty_grid(slots, frames, (count, values.shape[1]), values.size)
        cells += slots * grid.shape[1] * count
    grid.reshape(-1, values.shape[1])[cells] = values
    grid = grid if named.all() else grid[:, :, named]
    return Poses(grid, tuple(name for name in names if name), columns.channels), frames


def _joints(
    table: Table, columns: Columns, rows: Rows, frames: np.ndarray | None, length: int
) -> tuple[list[str], np.ndarray]:
    """The names of a long table's joints, and each row's position among them."""
    options = [table.kinds(index) for index in columns.roles.get("joint") or columns.roles.get("index", [])]
    options = [(names, codes) for names, codes in options if any(names) and len(names) <= MAX_JOINTS]
    if options:
        # A column that tells more joints apart, and then names rather than numbers.
        names, codes = max(options, key=lambda option: (len(option[0]), not option[0][0].isdigit()))
        if "joint" in columns.roles or len(names) < length:
            return _within_parts(table, columns, names, codes, rows)
    codes = np.arange(length) if frames is None else placing.occurrences(frames)
    if codes.max() >= MAX_JOINTS or (frames is not None and not codes.any()):
        raise ValueError(
            f"it has x and y columns but no column, such as landmark, that names up to {MAX_JOINTS} joints"
        )
    return [str(number) for number in range(codes.max() + 1)], codes


def _within_parts(
    table: Table, columns: Columns, names: list[str], codes: np.ndarray, rows: Rows
) -> tuple[list[str], np.ndarray]:
    """Holistic numbers the joints of the body and of each hand apart, and names the part in another column."""
    if (index := columns.first("part")) is None or not names[0].isdigit():
        return names, codes[rows]
    parts, part = table.kinds(index)
    if len(parts) > 8:
        return names, codes[rows]
    used, codes = np.unique((part * len(names) + codes)[rows], return_inverse=True)
    pairs = [(parts[code // len(names)], names[code % len(names)]) for code in used]
    return [f"{part} {name}" if name else "" for part, name in pairs], codes
