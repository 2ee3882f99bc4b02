"""Versioned JSON files, such as model cards and the records of a run, and fingerprints of plain data."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from skeleton_zoo._util.files import write_text


class VersionError(ValueError):
    """Something was stored by a later release."""


def check_version(found: int, known: int, what: object) -> None:
    if found > known:
        raise VersionError(f"{what} has version {found} of its format, which needs a newer skeleton_zoo.")


def write_record(path: Path, record: Mapping[str, Any], *, indent: int | None = 2) -> None:
    write_text(path, json.dumps(record, indent=indent, ensure_ascii=False) + "\n")


def read_record(path: Path, kind: str, version: int, keys: Iterable[str]) -> dict[str, Any]:
    """A JSON object of this version or an earlier one that has all of `keys`. `kind` is what messages call the file."""
    damaged = ValueError(f"{path} is damaged or is not {kind}.")
    try:
        record = json.loads(path.read_bytes())
        found = int(record["version"])
    except (ValueError, KeyError, TypeError, RecursionError):
        raise damaged from None
    check_version(found, version, path)
    if not record.keys() >= set(keys):
        raise damaged
    return record


def digest(value: Any) -> str:
    """A short fingerprint of plain data, the same on every machine."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:12]
