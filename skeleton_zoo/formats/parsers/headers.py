"""Finding a table's header among its first rows."""

from itertools import accumulate, zip_longest

from skeleton_zoo.formats.limits import MAX_TITLE_LINES
from skeleton_zoo.formats.parsers.cells import BLANKS, NUMBER, UNNAMED, as_number, numbers_in
from skeleton_zoo.formats.parsers.columns import columns_of, role_of
from skeleton_zoo.skeletons.preparation import NobodyError

_NO_DETECTION = BLANKS - {"-", "--"}  # A dash marks a column without a unit.

Row = list[str]


def _numeric(row: Row) -> int:
    return sum(1 if NUMBER.fullmatch(cell) or cell.lower() == "nan" else len(numbers_in(cell)) for cell in row)


def find_header(rows: list[Row]) -> tuple[tuple[str, ...], int]:
    """The column names, and the line at which the data starts. Titles and units around the header are passed over."""
    for line, row in enumerate(rows):
        if 2 * _numeric(row) > len(row):
            continue
        names = stacked_names(rows[: line + 1]) if [cell.lower() for cell in row].count("x") > 1 else tuple(row)
        if columns_of(names).joints:
            return names, line + 1 + (line + 1 < len(rows) and _is_units(rows[line + 1], names))
    if not any(map(any, rows)):
        raise NobodyError("it is empty")
    counts = [_numeric(row) for row in rows]
    start = next((line for line, count in enumerate(counts) if count > 1 and 2 * count > max(counts)), None)
    if start is None:
        raise ValueError(f"its first {MAX_TITLE_LINES} lines have neither x and y columns nor rows of numbers")
    if numbered := _numbered_names(rows[start]):
        return numbered, start + 1
    width = max(map(len, rows[start:]))
    while start and len(rows[start - 1]) == width and _is_nobody(rows[start - 1]):
        start -= 1
    while start and not any(rows[start]):  # The gap below a title.
        start += 1
    for line in range(start):
        if len(rows[line]) >= len(rows[start]) - 1 and len(set(rows[line])) > len(rows[line]) / 2 > counts[line]:
            return tuple(rows[line]), line + 1
    return (UNNAMED,) * width, start


def _is_nobody(row: Row) -> bool:
    """Whether a row without a header is a frame with nobody in it: blank but for a number before and a label after."""
    return all(cell.lower() in BLANKS for cell in row[1:-1]) and (row[0].lower() in BLANKS or _numeric(row[:1]) > 0)


def _is_units(row: Row, names: tuple[str, ...]) -> bool:
    labels = columns_of(names).roles.get("label", [])
    cells = [cell for index, cell in enumerate(row) if index not in labels and cell.lower() not in _NO_DETECTION]
    return bool(cells) and not any(character.isdigit() for cell in cells for character in cell)


def _numbered_names(row: Row) -> tuple[str, ...] | None:
    """The header that pandas gives a bare array: 0, 1, 2 and so on."""
    try:
        names = tuple(f"{as_number(cell, True):g}" if NUMBER.fullmatch(cell) else cell for cell in row)
    except ValueError:
        return None
    numbers = [name for name in names if NUMBER.fullmatch(name)]
    counts_up = any(numbers == [str(first + n) for n in range(len(numbers))] for first in (0, 1))
    return names if len(numbers) > 3 and counts_up else None


def stacked_names(rows: list[Row]) -> tuple[str, ...]:
    """One name a column from DeepLabCut's header rows, or any others that put joints above x and y."""
    *above, channels = [row for row in rows if any(row)]
    is_x = [channel.lower() == "x" for channel in channels]
    if not above or sum(map(bool, above[-1])) < sum(is_x):
        above = [[str(count) for count in accumulate(map(int, is_x), initial=0)][1:]]
    people = above[-2] if len(above) > 1 and above[-2][0].lower() == "individuals" else []
    person_numbers = {name: number for number, name in enumerate(dict.fromkeys(people))}
    names, joint = [], ""
    for name, channel, person in zip_longest(above[-1], channels, people, fillvalue=""):
        joint = name or joint
        if channel.lower() == "coords" or role_of(channel):
            names.append("" if channel.lower() == "coords" else channel or name)
        elif person == "single" and len(person_numbers) > 2:  # DeepLabCut's fixed points of the scene.
            names.append(UNNAMED)
        else:
            names.append(f"person {person_numbers[person]} {joint} {channel}" if person else f"{joint} {channel}")
    return tuple(names)
