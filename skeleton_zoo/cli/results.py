"""Writing `predict`'s results as text, CSV or JSON, and never over a recording."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from skeleton_zoo._util.files import check_writable, csv_text

Row = dict[str, Any]
_FORMS = {".csv": "csv", ".json": "json", ".txt": "text", ".log": "text", "": "text"}
_RESULTS = re.compile(
    rb"file,(label,probability|count\n|person,start,end,label,probability)"
    rb'|\[\n \{\n  "file"|.+: .*(\(\d+%\)|repetitions?)\n'
)


def columns(*, timeline: bool, labels: bool, counts: bool) -> list[str]:
    if timeline:
        return ["file", "person", "start", "end", "label", "probability", "start_frame", "end_frame", "repetitions"]
    return ["file", *["label", "probability", "nearest"] * labels, *["count"] * counts]


def form_of(output: Path | None, asked: str | None) -> str:
    """What an option asks for, or else what the output's name says."""
    named = _FORMS.get(output.suffix.lower() if output else "")
    if named is None:
        raise ValueError(
            f"{output} must end in .csv, .json or .txt, or in .mp4 for a video; `skeleton-zoo show` writes pages."
        )
    if asked and named not in ("text", asked):
        raise ValueError(f"--{asked} does not go with a file called {output}.")
    return asked or named


def check_output(output: Path, recordings: Sequence[Path], *, overwrite: bool) -> None:
    """Results may replace earlier results, even in the folder being read. Nothing that is being read ever goes."""
    check_writable(output)
    read = {path.resolve() for path in recordings}
    if output.resolve().parent in read:
        raise ValueError(f"{output} is among the frames of a recording; write the results to another folder.")
    if output.is_file():
        with output.open("rb") as file:
            start = file.read(4096)
        is_results = _RESULTS.match(start) or start in (b"", b"[]\n")
        if not is_results and output.resolve() in read:
            raise ValueError(f"{output} is one of the inputs; write the results to another file.")
        if not (overwrite or (is_results and output.stem.lower() != "annotations")):  # Those are corrected by hand.
            raise FileExistsError(f"{output} may be your own work; give another --output, or --overwrite.")


def as_text(rows: Sequence[Row], form: str, columns: Sequence[str]) -> str:
    if form == "json":
        return json.dumps(rows, indent=1) + "\n"
    if form == "csv":
        cells = (
            [round(row[name], 4) if isinstance(row[name], float) else row[name] for name in columns] for row in rows
        )
        return csv_text([columns, *cells])
    crowded = {row["file"] for row in rows if row.get("person")}
    return "".join(_line(row, name_person=row["file"] in crowded) for row in rows)


def _line(row: Row, *, name_person: bool) -> str:
    if "label" not in row:
        return f"{row['file']}: {row['count']} repetition{'s' * (row['count'] != 1)}\n"
    when = f"{row['start']:.2f} to {row['end']:.2f} s  " if "start" in row else ""
    who = f"person {row['person']}  " if name_person else ""
    nearest = f", nearest {row['nearest']}" if row.get("nearest", row["label"]) != row["label"] else ""
    times = f" x {row.get('count', row.get('repetitions'))}" if "count" in row or row.get("repetitions", 0) > 1 else ""
    return f"{row['file']}: {when}{who}{row['label']}{nearest}{times} ({row['probability']:.0%})\n"
