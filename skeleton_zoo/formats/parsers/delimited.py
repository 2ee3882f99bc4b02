"""CSV and its relatives: finding the separator and the cells."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, filterfalse, islice
from pathlib import Path
from typing import TextIO

import numpy as np

from skeleton_zoo.formats.limits import MAX_COLUMNS, MAX_TITLE_LINES
from skeleton_zoo.formats.parsers.cells import BLANKS, NUMBER, Table
from skeleton_zoo.formats.parsers.columns import columns_of, role_of
from skeleton_zoo.formats.parsers.headers import Row, find_header
from skeleton_zoo.formats.parsers.tables import poses_of_table
from skeleton_zoo.formats.poses import Poses
from skeleton_zoo.skeletons.preparation import NobodyError

_BLOCK_CELLS = 2**17
_COMMA_FOR_POINT = str.maketrans(",.", ".,")
_LONGEST_LINE = 64 * MAX_COLUMNS

Names = tuple[str, ...]


def read_delimited(path: Path) -> Poses:
    with path.open(encoding="utf-8-sig") as file:
        return poses_of_text(file)


def read_trc(path: Path) -> Poses:
    """OpenSim's markers: their names stand above X1, Y1, Z1, X2 and so on."""
    text = re.sub(r"(?i)\b([XYZ])\d+\b", r"\1", path.read_text(encoding="utf-8-sig"))
    return replace(poses_of_text(io.StringIO(text)), tool="trc")


def poses_of_text(file: TextIO) -> Poses:
    try:
        head = [line for _ in range(MAX_TITLE_LINES + 10) if (line := file.readline(_LONGEST_LINE))]
        separator = separator_of(head)
        rows = [_cells(line, separator) for line in head]
        if any(len(row) > MAX_COLUMNS for row in rows) or any(len(line) >= _LONGEST_LINE for line in head):
            raise ValueError(f"it has more than {MAX_COLUMNS} columns")
        names, start = find_header(rows)
        numeric = _coordinates(names, rows[start:])
        headers = [line for line in head[:start] if line.strip(f"{separator} \n")]  # Appending to a file repeats them.
        lines = _even_lines(filterfalse(headers.__contains__, chain(head[start:], file)), separator, len(names))
        blocks: list[list[np.ndarray]] = []
        size = 1 + _BLOCK_CELLS // len(names)
        while block := list(islice(lines, size)):
            blocks.append(_columns(block, separator, names, numeric, 1 + size * len(blocks)))
    except csv.Error as error:
        raise ValueError(f"it is not a table ({error})") from None
    if not blocks:
        raise NobodyError("it has a header but no frames")
    poses = poses_of_table(Table(names, [np.concatenate(parts) for parts in zip(*blocks, strict=True)]))
    from_deeplabcut = any(row[0].lower() == "bodyparts" for row in rows[:start] if row)
    return replace(poses, tool="deeplabcut", sequence=poses.images is None or None) if from_deeplabcut else poses


def separator_of(lines: list[str]) -> str:
    filled = [line for line in lines if line.strip() and not line.startswith(("```", "sep="))][-5:]
    filled = [re.sub(r'"[^"]*"', "", line) for line in filled]
    common = (mark for mark in "\t;|," if 2 * sum(mark in line for line in filled) > len(filled))
    return next(common, " ")


def _cells(line: str, separator: str) -> Row:
    line = line.strip() if separator == " " else line
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def _coordinates(names: tuple[str, ...], rows: list[Row]) -> set[int]:
    """The columns to keep as numbers. The rest stay text, since 01 and 1.10 may be labels or ids."""
    if (columns := columns_of(names)).joints:
        return set(np.ravel(columns.points).tolist()) - {-1}
    words = {i for row in rows for i, cell in enumerate(row) if not (NUMBER.fullmatch(cell) or cell.lower() in BLANKS)}
    return {index for index in range(3, len(names) - 2) if not role_of(names[index])} - words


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
