"""Wide tables, with a row for each frame, and long ones, with a row for each joint."""

from dataclasses import replace

import numpy as np

from skeleton_zoo.formats.limits import MAX_JOINTS
from skeleton_zoo.formats.parsers import placing
from skeleton_zoo.formats.parsers.cells import Table
from skeleton_zoo.formats.parsers.columns import Columns, columns_of
from skeleton_zoo.formats.parsers.row_order import row_order
from skeleton_zoo.formats.parsers.unnamed_columns import unnamed_columns
from skeleton_zoo.formats.poses import Poses


def poses_of_table(table: Table) -> Poses:
    columns = columns_of(table.names)
    if not columns.joints:
        table, columns = unnamed_columns(table, columns)
    indices = np.array(columns.points)
    values = table.numbers(indices.ravel().tolist())
    if len(blank := _empty_rows(table, columns, values)):
        table, values = table.rows(np.delete(np.arange(len(values)), blank)), np.delete(values, blank, axis=0)
    values = values.reshape(-1, *indices.shape)
    return _long(table, columns, values[:, 0, 0]) if columns.joints == ("",) else _wide(table, columns, values)


def poses_of_detections(detections: Poses, rows: np.ndarray, table: Table | None) -> Poses:
    """Detections (1, n, ...) in their frames. Each is from one of `rows`, which a table may give numbers and ids."""
    if table is None:
        return replace(detections, values=placing.placed(detections.values[0], rows))
    order = row_order(table.rows(rows), columns_of(table.names), items=rows)
    values = placing.placed(detections.values[0], order.frames, order.people)
    return order.describe(replace(detections, values=values), placing.slots_of(order.frames, order.people))


def _empty_rows(table: Table, columns: Columns, values: np.ndarray) -> np.ndarray:
    """Rows of bare separators, unless that is the only way the table has to show a frame with nobody."""
    blank = np.flatnonzero(np.isnan(values).all(axis=1))
    others = [indices[0] for indices in columns.roles.values() if len(blank) and not table.is_blank(indices[0])]
    for index in others:
        names, codes = table.kinds(index)
        blank = blank[codes[blank] == (names.index("") if "" in names else -1)]
    blank = blank if others else blank[blank == np.arange(len(values) - len(blank), len(values))]
    return blank if len(blank) < len(values) else blank[:0]


def _wide(table: Table, columns: Columns, values: np.ndarray) -> Poses:
    order = row_order(table, columns)
    again = np.flatnonzero(np.diff(order.frames) == 0)
    if order.people is None and len(again):
        # Sensors sometimes write a frame twice, whereas two people never stand in one place.
        steps, sizes = np.abs(values[again + 1] - values[again]), np.abs(np.diff(values[again], axis=2))
        if np.count_nonzero(steps < 0.1 * sizes[np.isfinite(sizes)].sum() / max(sizes.size, 1)) > 0.75 * steps.size:
            kept = np.delete(np.arange(len(values)), again + 1)
            return _wide(table.rows(kept), columns, values[kept])
    grid = placing.placed(values, order.frames, order.people)
    grid = np.moveaxis(grid, 2, 1).reshape(-1, grid.shape[1], *grid.shape[3:])
    poses = Poses(grid, columns.joints, columns.channels or None) if columns.joints else Poses(grid[:, :, 0])
    return order.describe(poses, placing.slots_of(order.frames, order.people) if values.shape[1] == 1 else None)


def _long(table: Table, columns: Columns, values: np.ndarray) -> Poses:
    names, joints = _joints(table, columns) or ([], None)
    order = row_order(table, columns, joints=np.arange(len(values)) if joints is None else joints)
    if joints is None:  # They come in the same order in every frame.
        clocked = {"frame", "image", "time"} & columns.roles.keys()
        joints = placing.occurrences(order.frames) if clocked else np.arange(len(values))
        if joints.max() >= MAX_JOINTS or not joints.any():
            raise ValueError(f"it has x and y, but no column such as landmark that names up to {MAX_JOINTS} joints")
        names = [str(number) for number in range(joints.max() + 1)]
    frames, ids = order.frames, 1 if order.people is None else int(order.people.max()) + 1
    pairs, pair = np.unique(frames * ids + (0 if order.people is None else order.people), return_inverse=True)
    slots = placing.slots_of(pairs // ids, pairs % ids)[pair]
    grid = placing.empty_grid(slots, frames, (len(names), values.shape[1]), values.size)
    if np.bincount(cells := (slots * grid.shape[1] + frames) * len(names) + joints).max() > 1:
        if slots.any() or (np.diff(frames) < 0).any():
            raise ValueError("it has the same joint twice for one frame and person; add a clip column to part them")
        slots = placing.occurrences(cells)
        grid = placing.empty_grid(slots, frames, (len(names), values.shape[1]), values.size)
    grid[slots, frames, joints] = values
    grid = grid if all(names) else grid[:, :, [bool(name) for name in names]]
    return order.describe(Poses(grid, tuple(filter(None, names)), columns.channels or None), slots)


def _joints(table: Table, columns: Columns) -> tuple[list[str], np.ndarray] | None:
    """The names of a long table's joints, and each row's position among them."""
    options = [table.kinds(index) for index in columns.roles.get("joint") or columns.roles.get("index", [])]
    options = [(names, codes) for names, codes in options if any(names) and len(names) <= MAX_JOINTS]
    if not options:
        return None
    # A column that tells more joints apart, and then names rather than numbers.
    names, codes = max(options, key=lambda option: (len(option[0]), not option[0][0].isdigit()))
    if "joint" not in columns.roles and len(names) == len(codes):
        return None
    # Holistic numbers the joints of the body and of each hand apart, and names the part in another column.
    if (index := columns.first("part")) is None or not names[0].isdigit() or len(table.kinds(index)[0]) > 8:
        return names, codes
    parts, part = table.kinds(index)
    used, codes = np.unique(part * len(names) + codes, return_inverse=True)
    pairs = [(parts[code // len(names)], names[code % len(names)]) for code in used]
    return [f"{part} {name}" if name else "" for part, name in pairs], codes
