"""The cells of a table as numbers or as names."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

BLANKS = {"", "-", "--", "?", "na", "n/a", "nan", "null", "none", "<na>", "undefined"}
NULLS = ("", "nan", "NaN", "null", "NA", "N/A", "n/a")  # Blank even as a label, unlike "none".
UNNAMED = "(no name)"
NUMBER = re.compile(r"[-+\u2212(]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?[-)]?")
_SEVERAL = re.compile(r"[\[({].*[\])}]|([-+.\de]+[ ,;]+)+[-+.\de]+|x ?[:=].*", re.S | re.I)
_ONE_OF_SEVERAL = re.compile(r"(?<![\w.])(?:[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan|none|null)(?![\w.])", re.I)


@dataclass
class Table:
    """Columns of equal length, each a sequence of text and numbers. Messages count rows from `first_row`."""

    names: tuple[str, ...]
    columns: Sequence[Any]
    first_row: int = 1
    _kinds: dict[int, tuple[list[str], np.ndarray]] = field(default_factory=dict)
    _counts: dict[int, np.ndarray] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.columns[0])

    def rows(self, chosen: np.ndarray) -> "Table":
        picked = (own[chosen] if isinstance(own, np.ndarray) else [own[row] for row in chosen] for own in self.columns)
        return Table(self.names, list(picked))

    def is_blank(self, index: int) -> bool:
        return not as_name(self.columns[index][0]) and self.kinds(index)[0] == [""]

    def numbers(self, indices: Sequence[int], dtype: type = np.float32) -> np.ndarray:
        """(rows, indices), with NaN for blank cells and for the index -1."""
        block: np.ndarray = np.empty((len(indices), len(self)), dtype)
        with np.errstate(over="ignore"):
            for row, index in zip(block, indices, strict=True):
                try:
                    row[:] = np.nan if index < 0 else self.columns[index]
                except (ValueError, TypeError, OverflowError):
                    row[:] = self._typed_numbers(index)
        return block.T

    def counts(self, index: int) -> np.ndarray | None:
        """A column as float64, or None if it holds text."""
        try:
            as_number(str(next(iter(self.columns[index][:1]))), decimal_comma=True)  # Text mostly shows at once.
            if index not in self._counts:
                self._counts[index] = self.numbers([index], np.float64)[:, 0]
            return self._counts[index]
        except ValueError:
            return None

    def kinds(self, index: int) -> tuple[list[str], np.ndarray]:
        """A column's distinct values, in order of appearance and in their usual spelling, and each row's position."""
        if index in self._kinds:
            return self._kinds[index]
        column, merged = list(self.columns[index]), dict[str, int]()
        values = {cell: code for code, cell in enumerate(dict.fromkeys(column))}
        codes = np.fromiter(map(values.__getitem__, column), np.intp, len(column))
        names = [as_name(value) for value in values]
        positions = np.array([merged.setdefault(spelling_key(name), len(merged)) for name in names], np.intp)
        commonest = {positions[own]: names[own] for own in np.argsort(np.bincount(codes), kind="stable")}
        return self._kinds.setdefault(index, ([commonest[own] for own in range(len(merged))], positions[codes]))

    def _typed_numbers(self, index: int) -> list[float]:
        cells = [str(cell) for cell in self.columns[index]]
        decimal_comma = not any(cell.rfind(".") > cell.rfind(",") for cell in cells)
        numbers = []
        for row, cell in enumerate(cells, self.first_row):
            try:
                numbers.append(as_number(cell, decimal_comma))
            except ValueError:
                column = self.names[index].replace(UNNAMED, "").strip() or index + 1
                raise ValueError(f"{cell[:40]!r} in data row {row}, column {column}, is not a number") from None
        return numbers


def as_number(cell: str, decimal_comma: bool) -> float:
    """A number as spreadsheets and people write it. A blank or a spreadsheet's error value is NaN."""
    try:
        return float(cell.replace(",", ".") if decimal_comma else cell)
    except ValueError:
        text = unicodedata.normalize("NFKC", cell).strip().replace("\u2212", "-")
    if text.lower() in BLANKS or re.fullmatch(r"#(N/A|[A-Z/0]+[!?])", text):
        return np.nan
    if negative := re.fullmatch(r"\((.+)\)|(.+)-", text):
        text = f"-{negative[1] or negative[2]}"
    if grouped := re.fullmatch(r"-?\d{1,3}([., ])\d{3}(?:\1\d{3})*(?!\1)([.,])\d+", text):
        return float(text.replace(grouped[1], "").replace(grouped[2], "."))
    return float(text.replace(",", ".") if decimal_comma else text)


def numbers_in(cell: object) -> list[float]:
    """The numbers of a cell that holds several, as "1 2 3", "(1, 2)" and "x: 1 y: 2" do."""
    if not _SEVERAL.fullmatch(text := str(cell).strip()) or NUMBER.fullmatch(text):
        return []
    return [as_number(number, False) for number in _ONE_OF_SEVERAL.findall(text)]


def spelling_key(name: str) -> str:
    """Equal for names that differ only in letter case, in the width of letters or by a final full stop."""
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def as_name(value: object) -> str:
    """A label or an id as text, the same however it was stored; empty for a blank."""
    if value is None or value != value or value in NULLS:
        return ""
    return re.sub(r"^(-?\d+)\.0+$", r"\1", unicodedata.normalize("NFC", str(value)).strip())
