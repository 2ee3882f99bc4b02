"""Labels that lie in a table of their own, with a row for each file, each clip of a table, or each of its rows."""

import csv
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from skeleton_zoo._util.messages import Tell
from skeleton_zoo.formats.parsers.cells import as_name
from skeleton_zoo.formats.parsers.columns import columns_of
from skeleton_zoo.formats.parsers.delimited import separator_of
from skeleton_zoo.formats.poses import Poses, Take
from skeleton_zoo.skeletons import Clip

_MOST_COLUMNS = 16  # Poses have more.


@dataclass
class LabelTable:
    """The (label, subject) of each row, in order and by the names in the row. None for a name of several labels."""

    path: Path
    rows: list[tuple[str, str | None]]
    by_name: list[dict[str, tuple[str, str | None] | None]]

    def of_file(self, file: Path) -> tuple[str, str | None] | None:
        names = (_stem(f"{file.parent.name}/{file.name}", 2), _stem(file.name))
        return next((row for name in names for column in self.by_name if (row := column.get(name))), None)

    def applied(self, file: Path, poses: Poses) -> Poses:
        """The poses with the labels that this gives them, if any."""
        frames = poses.values.shape[1]
        takes = poses.takes or (Take(0, frames),)
        options = [[self.of_file(file)] * len(takes)]
        options += [[column.get(_stem(take.name or "")) for take in takes] for column in self.by_name]
        if rows := next((own for own in options if 2 * sum(map(bool, own)) > len(own)), None):
            known = [row or ("", None) for row in rows]
            pairs = list(zip(takes, known, strict=True))
            labels = [label or None for take, (label, _) in pairs for _ in range(take.start, take.stop)]
            return replace(poses, labels=labels, takes=tuple(replace(t, subject=t.subject or s) for t, (_, s) in pairs))
        return poses


def _stem(name: str, parts: int = 1) -> str:
    *folders, last = name.casefold().replace("\\", "/").split("/")[-parts:]
    return "/".join([*folders, Path(last.removesuffix(".gz")).stem])


def label_tables(files: Sequence[Path]) -> dict[Path, LabelTable]:
    """Those among the topmost files."""
    top = min(len(file.parts) for file in files)
    return {file: table for file in files if len(file.parts) == top and (table := _label_table(file))}


def _label_table(path: Path) -> LabelTable | None:
    """The file as such a table, if it has a label column and no coordinates."""
    if path.suffix.lower() not in (".csv", ".tsv") or not path.is_file():
        return None
    with suppress(ValueError, csv.Error), path.open(encoding="utf-8-sig", newline="") as file:
        separator = separator_of([line := file.readline(4096)])
        header = next(csv.reader([line], delimiter=separator), [])
        roles = columns_of(tuple(header)).roles
        if "probability" in header:  # The results of `predict`.
            return None
        if "label" in roles and len(header) <= _MOST_COLUMNS and not columns_of(tuple(header)).joints:
            cells = [
                [*map(as_name, row), *[""] * len(header)] for row in csv.reader(file, delimiter=separator) if any(row)
            ]
            label = min(roles["label"], key=lambda index: all(row[index].isdigit() for row in cells))
            rows = [(row[label], row[roles["subject"][0]] if "subject" in roles else None) for row in cells]
            keys = [index for role in ("clip", "image", "index", "joint") for index in roles.get(role, [])]
            return LabelTable(path, rows, [_by_name([row[index] for row in cells], rows) for index in keys])
    return None


def _by_name(names: list[str], rows: list[tuple[str, str | None]]) -> dict[str, tuple[str, str | None] | None]:
    known: dict[str, tuple[str, str | None] | None] = {}
    for name, row in zip(names, rows, strict=True):
        for key in {_stem(name), _stem(name, 2)} - {""}:
            known[key] = row if known.get(key, row) == row else None
    return known


def apply_tables(tables: Sequence[LabelTable], found: dict[Path, Poses | Clip], tell: Tell) -> None:
    """Label the files that have no labels of their own."""
    used = set()
    for file, whole in found.items():
        poses = whole if isinstance(whole, Poses) else Poses(whole.points)
        for table in () if poses.labels else tables:
            own = table.applied(file, poses)
            if own is poses and len(found) == 1 and len(table.rows) == poses.values.shape[1]:
                own = replace(poses, labels=[label or None for label, _ in table.rows])
            if own is not poses:
                found[file] = own if isinstance(whole, Poses) else whole.replace(label=(own.labels or [None])[0])
                used.add(table.path)
                break
    for path in (table.path for table in tables):
        tell(f"Took labels from {path}." if path in used else f"Passed over {path}, which labels none of the poses.")
