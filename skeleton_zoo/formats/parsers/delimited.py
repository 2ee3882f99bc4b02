"""CSV and its relatives: finding the separator, the header and the cells."""

import csv
from collections.abc import Iterator
from itertools import accumulate, chain, islice, zip_longest
from pathlib import Path

import numpy as np

from skeleton_zoo.formats.limits import MAX_COLUMNS, MAX_TITLE_LINES
from skeleton_zoo.formats.parsers.cells import BLANKS, NUMBER, UNNAMED, Table, as_number
from skeleton_zoo.formats.parsers.columns import columns_of, role_of
from skeleton_zoo.formats.parsers.tables import poses_of_table
from skeleton_zoo.formats.poses import Poses

_BLOCK_CELLS = 2**17
_COMMA_FOR_POINT = str.maketrans(",.", ".,")
_NO_DETECTION = BLANKS - {"-", "--"}  # A dash marks a column without a unit.
_LONGEST_LINE = 64 * MAX_COLUMNS

Row = list[str]
Names = tuple[str, ...]


def read_delimited(path: Path) -> Poses:
    try:
        return poses_of_table(_table(path))
    except csv.Error as error:
        raise ValueError(f"it is not a table ({error})") from None


def _table(path: Path) -> Table:
    with path.open(encoding="utf-8-sig") as file:
        head = [line for _ in range(MAX_TITLE_LINES + 10) if (line := file.readline(_LONGEST_LINE))]
        separator = _separator(head)
        rows = [_cells(line, separator) for line in head]
        if max(map(len, rows)) > MAX_COLUMNS or max(map(len, head)) >= _LONGEST_LINE:
            raise ValueError(f"it has more than {MAX_COLUMNS} columns")
        names, start = _header(rows)
        numeric = _coordinates(names, rows[start:])
        lines = _even_lines(chain(head[start:], file), separator, len(names))
        blocks: list[list[np.ndarray]] = []
        size = 1 + _BLOCK_CELLS // len(names)
        while block := list(islice(lines, size)):
            blocks.append(_columns(block, separator, names, numeric, 1 + size * len(blocks)))
    if not blocks:
        raise ValueError("it has a header but no frames")
    return Table(names, [np.concatenate(parts) for parts in zip(*blocks, strict=True)])


def _separator(lines: list[str]) -> str:
    filled = [line for line in lines if line.strip() and not line.startswith(("```", "sep="))][-5:]
    common = (mark for mark in "\t;|," if 2 * sum(mark in line for line in filled) > len(filled))
    return next(common, " ")


def _cells(line: str, separator: str) -> Row:
    line = line.strip() if separator == " " else line
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def _numeric(row: Row) -> int:
    return sum(1 for cell in row if NUMBER.fullmatch(cell) or cell.lower() == "nan")


def _header(rows: list[Row]) -> tuple[tuple[str, ...], int]:
    """The column names, and the line at which the data starts. Titles and units around the header are passed over."""
    for line, row in enumerate(rows):
        if 2 * _numeric(row) > len(row):
            continue
        names = _stacked_names(rows[: line + 1]) if [cell.lower() for cell in row].count("x") > 1 else tuple(row)
        if columns_of(names).joints:
            return names, line + 1 + (line + 1 < len(rows) and _is_units(rows[line + 1], names))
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


def _stacked_names(rows: list[Row]) -> tuple[str, ...]:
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
        else:
            names.append(f"person {person_numbers[person]} {joint} {channel}" if person else f"{joint} {channel}")
    return tuple(names)


def _coordinates(names: tuple[str, ...], rows: list[Row]) -> set[int]:
    """The columns to keep as numbers. The rest stay text, since 01 and 1.10 may be labels or ids."""
    if (columns := columns_of(names)).joints:
        return set(np.ravel(columns.points).tolist()) - {-1}
    words = {i for row in rows for i, cell in enumerate(row) if not (NUMBER.fullmatch(cell) or cell.lower() in BLANKS)}
    return {index for index in range(2, len(names) - 1) if not role_of(names[index])} - words


def _even_lines(lines: Iterator[str], separator: str, width: int) -> Iterator[str]:
    """The lines that are rows, each with `width` cells and with "nan" for a blank."""
    number, gap, filled = 0, 2 * separator, f"{separator}nan{separator}"
    before, last_blank = width, separator + "\n"
    for line in lines:
        if line.count(separator) + 1 == width and '"' not in line and separator != " ":
            number, before = number + 1, width
            line = line.replace(gap, filled).replace(gap, filled) if gap in line else line
            yield line[:-1] + "nan" if line[-2:] == last_blank else line
        elif not line.startswith("```") and (line.strip() or separator in line.strip(" ")):
            own = chain([line.strip() if separator == " " else line], lines)  # A quoted cell may take several.
            cells = next(csv.reader(own, delimiter=separator, skipinitialspace=True))
            if number and not line.endswith("\n") and 1 < len(cells) < before:
                raise ValueError("it is cut off in the middle of its last row")
            number, before = number + 1, len(cells)
            if any(cell.strip() for cell in cells[width:]):
                raise ValueError(f"its data row {number} has {len(cells)} cells, but there are {width} columns")
            cells = (cells + [""] * width)[:width]
            yield separator.join(['"' + cell.replace('"', '""') + '"' if cell else "nan" for cell in cells])


def _columns(lines: list[str], separator: str, names: Names, numeric: set[int], first_row: int) -> list[np.ndarray]:
    def load(lines: list[str], numbers: set[int]) -> list[np.ndarray]:
        fields = [(str(index), np.float32 if index in numbers else object) for index in range(len(names))]
        rows = np.loadtxt(lines, fields, comments=None, delimiter=separator, quotechar='"', ndmin=1)
        return [rows[name].copy() for name, _ in fields]

    try:
        if separator == "," or lines[0].count(",") <= lines[0].count("."):
            return load(lines, numeric)
        swapped = load([line.translate(_COMMA_FOR_POINT) for line in lines], numeric)
        swap_back = np.frompyfunc(lambda cell: cell.translate(_COMMA_FOR_POINT), 1, 1)
        return [own if index in numeric else swap_back(own) for index, own in enumerate(swapped)]
    except ValueError:  # A number that is written in some other way.
        text = Table(names, load(lines, set()), first_row)
        return [text.numbers([index])[:, 0] if index in numeric else own for index, own in enumerate(text.columns)]
