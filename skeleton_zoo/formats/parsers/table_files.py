"""Tables that are not text: Parquet, Excel's workbooks and DeepLabCut's HDF5."""

import csv
import importlib
import io
import pickletools
import re
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from skeleton_zoo.formats.limits import MAX_CELLS, MAX_COLUMNS, MAX_SHEET_CELLS
from skeleton_zoo.formats.parsers.cells import Table
from skeleton_zoo.formats.parsers.delimited import poses_of_text
from skeleton_zoo.formats.parsers.headers import stacked_names
from skeleton_zoo.formats.parsers.tables import poses_of_table
from skeleton_zoo.formats.poses import Poses
from skeleton_zoo.skeletons.preparation import NobodyError


def read_parquet(path: Path) -> Poses:
    parquet, arrow = _library("pyarrow.parquet"), _library("pyarrow")
    try:
        file = parquet.ParquetFile(path)
        _check_size(file.metadata.num_rows, file.metadata.num_columns)
        table = file.read()
    except (OSError, arrow.ArrowException) as error:
        raise ValueError(f"it is cut off or damaged ({error})") from None
    columns = [own.to_pylist() if own.type.num_fields else own.to_numpy() for own in table.columns]
    return poses_of_table(Table(tuple(table.column_names), columns))


def read_xlsx(path: Path) -> Poses:
    """The one sheet that holds poses. Its cells are read as the same sheet saved as text would be."""
    found, failures = {}, []
    for name, rows in sheets_of(path).items():
        csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n").writerows(rows)
        try:
            found[name] = poses_of_text(io.StringIO(text.getvalue()))
        except ValueError as error:
            failures.append(error)
    found = {name: poses for name, poses in found.items() if poses.names} or found
    if len(found) > 1:
        raise ValueError(f"it has poses on several sheets ({', '.join(found)}); save each as a file of its own")
    if not found:
        raise min(failures, key=lambda error: isinstance(error, NobodyError))
    return found.popitem()[1]


def sheets_of(path: Path) -> dict[str, list[list[Any]]]:
    calamine = _library("python_calamine")
    try:
        _check_sheets(path)
        book = calamine.CalamineWorkbook.from_path(path)
        return {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names}
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(f"it is cut off, damaged or not a workbook ({error})") from None


def read_deeplabcut(path: Path) -> Poses:
    """pandas wrote it, but pandas would also run the pickles in which it keeps the header."""
    import h5py

    with h5py.File(path) as file, suppress(KeyError, IndexError, StopIteration, AttributeError):
        group = next(own for own in file.values() if "pandas_type" in own.attrs)
        if "table" in group:
            rows = group["table"]
            _check_size(len(rows), rows.dtype.itemsize // 8)
            values = rows["values_block_0"]
            header = np.reshape(_strings_in(bytes(rows.attrs["values_block_0_kind"])), (values.shape[1], -1)).T
        else:
            _check_size(*group["block0_values"].shape)
            values, levels = group["block0_values"][:], range(group.attrs["block0_items_nlevels"])
            parts = ((group[f"block0_items_level{n}"][:], group[f"block0_items_label{n}"][:]) for n in levels)
            header = np.array([np.char.decode(names)[codes] for names, codes in parts])
        titles = ["scorer", *["individuals"] * (len(header) - 3), "bodyparts", "coords"]
        if len(titles) == len(header):
            names = stacked_names([[title, *row] for title, row in zip(titles, header.tolist(), strict=True)])
            return replace(poses_of_table(Table(names[1:], list(values.T))), tool="deeplabcut", sequence=True)
    raise ValueError("it is neither DeepLabCut's nor SLEAP's; load its array with h5py, and make a Clip(array, layout)")


def _strings_in(pickled: bytes) -> list[str]:
    """The strings that a pickle lists, in order. Nothing in it is built or called."""
    strings, memo, last = [], dict[int, Any](), None
    for code, argument, _ in pickletools.genops(pickled):
        if code.name.endswith(("PUT", "MEMOIZE")):
            memo[len(memo) if argument is None else argument] = last
        else:
            last = memo[argument or 0] if code.name.endswith("GET") else argument
            strings += [last] * isinstance(last, str)
    return list(map(str, strings))


def _library(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError:
        raise ValueError('this kind of file needs an extra: pip install "skeleton_zoo[tables]"') from None


def _check_size(rows: int, columns: int, most: int = MAX_CELLS) -> None:
    if not rows:
        raise NobodyError("it has a header but no frames")
    if columns > MAX_COLUMNS or rows * columns > most:
        raise ValueError(
            f"it has {rows:,} rows of {columns:,} cells; the limits are {MAX_COLUMNS:,} a row, {most:,} in all"
        )


def _check_sheets(path: Path) -> None:
    """One stray cell far out makes a sheet of billions, which would all be held in memory."""
    with zipfile.ZipFile(path) as book:
        for name in book.namelist():
            if corner := re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)', book.open(name).read(4096)):
                columns = sum((letter - 64) * 26**place for place, letter in enumerate(corner[1][::-1]))
                _check_size(int(corner[2]), columns, MAX_SHEET_CELLS)
