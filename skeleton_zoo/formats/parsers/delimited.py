"""CSV and its relatives: finding the separator, the header and the cells."""

import csv
import re
from importlib.util import find_spec
from itertools import accumulate, islice, zip_longest
from pathlib import Path

from skeleton_zoo.formats.limits import MAX_COLUMNS, MAX_TITLE_LINES
from skeleton_zoo.formats.parsers.cells import BLANKS, NULLS, NUMBER, UNNAMED, Table, as_number
from skeleton_zoo.formats.parsers.columns import columns_of, role_of
from skeleton_zoo.formats.parsers.tables import poses_of_table
from skeleton_zoo.formats.poses import Poses

_PANDAS_BYTES = 2**22  # Below this, importing pandas takes longer than it saves.
_NO_DETECTION = BLANKS - {"-", "--"}  # A dash marks a column without a unit.
_LONGEST_LINE = 64 * MAX_COLUMNS

Row = list[str]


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
        if path.stat().st_size > _PANDAS_BYTES and find_spec("pandas"):
            decimal_comma = separator != "," and any(re.search(r"\d,\d", line) for line in head[start:])
            if table := _large_table(path, names, start, separator, decimal_comma):
                return table
        return _small_table([*head[start:], *file], names, separator)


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


def _small_table(lines: list[str], names: tuple[str, ...], separator: str) -> Table:
    ends_cleanly = not lines or lines[-1].endswith("\n")
    lines = [line for line in lines if (line.strip() or separator in line.strip(" ")) and not line.startswith("```")]
    lines = [line.strip() for line in lines] if separator == " " else lines
    rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    if not rows:
        raise ValueError("it has a header but no frames")
    if not ends_cleanly and len(rows) > 1 and 1 < len(rows[-1]) < len(rows[-2]):
        raise ValueError("it is cut off in the middle of its last row")
    for number, row in enumerate(rows, 1):
        if len(row) > len(names) and any(cell.strip() for cell in row[len(names) :]):
            raise ValueError(f"its data row {number} has {len(row)} cells, but there are {len(names)} columns")
    columns = list(islice(zip_longest(*rows, fillvalue=""), len(names)))
    return Table(names, columns + [("",) * len(rows)] * (len(names) - len(columns)))


def _large_table(path: Path, names: tuple[str, ...], start: int, separator: str, decimal_comma: bool) -> Table | None:
    """The same table through pandas, or None if it is ragged or cut off, which `_small_table` can explain."""
    import warnings

    import pandas as pd

    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _LONGEST_LINE))
        tail = file.read().replace(b"\r", b"\n")
    last_line = tail.rpartition(b"\n")[2]
    if b"```" in tail or (last_line and len(_cells(last_line.decode(errors="replace"), separator)) < len(names)):
        return None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)
        warnings.simplefilter("error", pd.errors.ParserWarning)
        try:
            frame = pd.read_csv(
                path,
                sep=r"\s+" if separator == " " else separator,
                decimal="," if decimal_comma else ".",
                encoding="utf-8",
                names=range(len(names)),
                index_col=False,
                skiprows=start,
                skipinitialspace=True,
                keep_default_na=False,  # "None" may be a label.
                na_values=NULLS,
            )
        except (pd.errors.ParserError, pd.errors.ParserWarning):
            return None
    return Table(names, [frame[index] for index in frame]) if len(frame) else None
