"""Where the package keeps files, and how it writes them."""

import csv
import io
import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

PathLike = str | os.PathLike[str]
MODEL_BYTES = 32 << 20  # Room for any of the zoo's models, with its optimiser.


def home(*, cache: bool) -> Path:
    """The user's folder for what can be made again (`cache`), or for what cannot, such as trained weights."""
    if chosen := os.environ.get("SKELETON_ZOO_HOME"):
        return Path(chosen)
    try:
        import platformdirs
    except ModuleNotFoundError:  # A device has only NumPy and LiteRT, and nothing stored by training.
        return Path.home() / ".skeleton_zoo"
    return (platformdirs.user_cache_path if cache else platformdirs.user_data_path)("skeleton_zoo")


def check_writable(path: PathLike, size: int = 1 << 16) -> None:
    """Fail now, and not after the work, if a file of `size` bytes cannot be written at `path`."""
    if Path(path).is_dir():
        raise IsADirectoryError(f"{path} is a folder; give a file name.")
    try:
        with tempfile.TemporaryFile(dir=next(filter(Path.exists, Path(path).absolute().parents))) as trial:
            trial.write(os.urandom(size))  # Zeros would take no room on a disk that compresses.
    except OSError as error:
        raise OSError(f"Cannot write {path}: {error.strerror}.") from None


@contextmanager
def atomic(path: PathLike, *, replace: bool = True) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which becomes `path` only if the block succeeds.

    Without `replace`, a file that is there by then stays, and the error says under which name the new one was kept.
    """
    target = kept = Path(path)
    check_writable(target, 0)
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{os.urandom(4).hex()}.{target.name}")
    try:
        yield scratch
        for number in () if replace else count(2):
            try:
                kept.touch(exist_ok=False)  # Only one process can make it.
                break
            except FileExistsError:
                kept = target.with_stem(f"{target.stem}-{number}")
        scratch.replace(kept)
    finally:
        scratch.unlink(missing_ok=True)
    if kept != target:
        raise FileExistsError(f"{target} appeared meanwhile and was left as it is; this result is in {kept}.")


def write_text(path: PathLike, text: str) -> None:
    """Write UTF-8 text atomically. The stray bytes of a file's name are written as escapes."""
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """Rows as CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows([_inert(cell) for cell in row] for row in rows)
    return out.getvalue()


def _inert(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell
