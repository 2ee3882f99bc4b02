"""Telling what a table's columns hold from their cells, where no header names an x and a y."""

import re
from collections import Counter

import numpy as np

from skeleton_zoo.formats.infer.joint_names import KNOWN, project_names
from skeleton_zoo.formats.parsers import placing
from skeleton_zoo.formats.parsers.cells import NUMBER, UNNAMED, Table, numbers_in
from skeleton_zoo.formats.parsers.columns import IMAGE_NAME, NOT_A_POSITION, Columns
from skeleton_zoo.skeletons.builtin import LAYOUTS

_USUAL_WIDTHS = {len(layout.joints) * size for layout in LAYOUTS.values() for size in (2, 3, 4)} | {126, 258, 1662}
Roles = dict[str, list[int]]


def unnamed_columns(table: Table, columns: Columns) -> tuple[Table, Columns]:
    """Every column of numbers is a coordinate, except for counters, a clock and a class number."""
    if packed := _packed_cells(table, columns.roles):
        return packed
    roles = {role: list(indices) for role, indices in columns.roles.items()}
    taken = {index for indices in roles.values() for index in indices}
    free = [index for index in range(len(table.names)) if index not in taken]
    numbered = [index for index in free if table.names[index].isdigit()]
    if 2 * len(numbered) > len(free):
        free = sorted(numbered, key=lambda index: int(table.names[index]))
    if len(free) > 2 and table.names[free[-1]] == UNNAMED and table.is_blank(free[-1]):
        free = free if table.is_blank(free[-2]) else free[:-1]  # A separator ends each row; a joint blanks more.
    for index in dict.fromkeys(free[:3] + free[-2:]):
        if table.counts(index) is None and (role := _role_of_text(table.kinds(index)[0], len(table))):
            roles.setdefault(role, []).append(index)
            free.remove(index)
    if "joint" in roles and 2 <= len(own := [index for index in free if index > roles["joint"][0]]) <= 4:
        roles.pop("label", None)  # A Kinect's "Tracked".
        if before := free[: -len(own)]:
            counts_up = placing.is_counter(np.unique(table.numbers(before[:1], np.float64)))
            roles.setdefault("frame" if counts_up else "time", before[:1])
        return table, Columns(("",), "", [[own]], roles)
    joints = _numbered_joints(table, free)
    free = [index for index in free if index >= joints[0][0] - 1 or index == free[0]] if joints else free
    if len(free) > 2 and (role := _role_of_first(table.counts(free[0]), len(free), roles, bool(joints))):
        roles.setdefault(role, []).append(free.pop(0))
    if joints:
        return table, Columns(tuple(map(str, range(len(joints)))), "", [joints], roles)
    if "label" not in roles and len(free) - 1 in _USUAL_WIDTHS and (place := _class_number(table, free)) is not None:
        roles["label"] = [free.pop(place)]
    if len(free) < 2:
        raise ValueError("it has no columns of coordinates, such as nose_x and nose_y")
    return table, Columns((), "", [[free]], roles)


def _role_of_text(names: list[str], rows: int) -> str | None:
    """None where these are numbers with a mistake among them."""
    if IMAGE_NAME.search(names[0]):
        return "image"
    if re.search(r"\d:\d\d", names[0]):
        return "time"
    if 2 * sum(bool(NUMBER.fullmatch(name)) for name in names) >= len(names):
        return None
    if 5 < len(names) < 200 and 2 * len(KNOWN.intersection(project_names(tuple(names)))) > len(names):
        return "joint"
    return "image" if len(names) == rows > 10 else "label"


def _role_of_first(first: np.ndarray | None, width: int, roles: Roles, spare: bool) -> str | None:
    if first is None or {"frame", "index"} & roles.keys():
        return None
    first = first[~np.isnan(first)]
    steps, fits = np.diff(first), width in _USUAL_WIDTHS and not spare
    if placing.is_counter(first) and (first[0] <= 1 or not fits) and np.mean(steps < 0) < 0.15:
        return "index"
    rises = len(steps) and steps.min() >= 0 and np.median(steps) > 0
    if rises and not fits and (spare or width - 1 in _USUAL_WIDTHS):  # A camera's milliseconds rise faster than ids.
        return "index" if not (first % 1).any() and np.median(steps) < 8 else "time"
    return None


def _class_number(table: Table, free: list[int]) -> int | None:
    """Whether the first (0) or the last column (-1) of one too many is a class."""
    sample = table.rows(np.arange(0, len(table), 1 + len(table) // 500)).numbers(free)
    whole = ((sample % 1 == 0) & (sample >= -1) & (sample < 3000)).all(axis=0)
    varies, fits = np.ptp(sample, axis=0) > 0, len(free) in _USUAL_WIDTHS
    # The origin of centred data is zero throughout, and a tracking state comes with every joint.
    options = [0] * bool(whole[0] and (sample[:, 0].any() or not fits))
    options += [-1] * bool(whole[-1] and not (fits and whole[-5:-1].any()))
    if fits and whole.mean() > 0.5:  # Whole pixels.
        return None
    kinds = {place: len(np.unique(sample[:, place])) for place in options}
    return min(options, key=lambda place: (not varies[place] and not whole.all(), kinds[place]), default=None)


def _numbered_joints(table: Table, free: list[int]) -> list[list[int]] | None:
    """The columns of each joint, where every row has a joint's number before its coordinates."""
    rows = table.rows(np.array([0, len(table) - 1]))
    values = np.array([np.full(2, np.nan) if (own := rows.counts(index)) is None else own for index in free])
    for size in (3, 4, 5):
        for start in range(3):
            counter = values[start : len(free) - size + 1 : size]
            if len(counter) > 8 and counter[0, 0] in (0, 1) and (np.diff(counter, axis=0) == 1).all():
                return [free[start + size * n + 1 : start + size * (n + 1)] for n in range(len(counter))]
    return None


def _packed_cells(table: Table, roles: Roles) -> tuple[Table, Columns] | None:
    """Cells such as "0.4 0.1 2.5" or "[[1, 2], [3, 4], ...]", spread over columns of their own."""
    sizes = {}
    for index, column in enumerate(table.columns):
        if getattr(column, "dtype", object) == object and not NOT_A_POSITION.search(table.names[index].lower()):  # noqa: E721
            sizes[index] = max(len(numbers_in(cell)) for cell in column[:: 1 + len(column) // 20])
    if not (common := Counter(size for size in sizes.values() if size > 1).most_common()):
        return None
    size = common[0][0] if common[0][1] > 4 else max(sizes.values())
    packed = [index for index, own in sizes.items() if own == size]
    names, spread = list(table.names), list(table.columns)
    for index in packed:
        cells = [numbers_in(cell) or [np.nan] * size for cell in table.columns[index]]
        if wrong := next((row for row, cell in enumerate(cells, 1) if len(cell) != size), None):
            raise ValueError(f"its data row {wrong} does not have {size} numbers in column {table.names[index]}")
        names, spread = names + [table.names[index]] * size, spread + list(np.array(cells, np.float32).T)
    places = np.arange(len(table.names), len(names)).reshape(-1, size)
    roles = {role: own for role, indices in roles.items() if (own := [i for i in indices if i not in packed])}
    joints = tuple(str(n) if table.names[index] == UNNAMED else table.names[index] for n, index in enumerate(packed))
    points = places.tolist() if size <= 5 else [places.ravel().tolist()]
    joints = () if size > 5 else joints if len(joints) > 1 else ("",)
    return Table(tuple(names), spread), Columns(joints, "", [points], roles)
