"""Finding a dataset's files, zipped or unpacked at any depth, and reading them."""

import os
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

MAX_FILE_BYTES = 256 * 2**20  # The largest text file of any benchmark has a few megabytes.


class NotFoundError(FileNotFoundError):
    """A place holds none of a dataset's files. `load` adds where to get them."""


@dataclass(frozen=True, slots=True)
class File:
    """A file on disk, or the `member` of the zip at `path`. `fields` are the groups of the pattern that found it."""

    path: str
    member: str | None
    size: int
    stamp: int  # Changes when the content does.
    fields: tuple[str, ...] = ()

    @property
    def numbers(self) -> tuple[int, ...]:
        return tuple(map(int, self.fields))

    def __str__(self) -> str:
        return self.path if self.member is None else f"{self.path}/{self.member}"


def find(root: Path, pattern: str, *, unique: bool = True) -> list[File]:
    """The files whose paths end in `pattern`, in any letter case, less copies if `unique`. A zip counts as a folder."""
    found = list(_matches(_walk(os.path.abspath(root), set()), pattern))
    if not found:
        raise NotFoundError(root)
    return without_copies(found) if unique else found


def find_beside(root: Path, pattern: str) -> list[File]:
    """Like `find`, for companion files, which may be absent or lie next to `root`."""
    folder = os.path.abspath(root)
    neighbours = (
        str(path) for path in Path(folder).parent.glob("*") if path.suffix.lower() != ".zip" and path.is_file()
    )
    return without_copies(_matches(_walk(folder, set()), pattern)) or without_copies(_matches(neighbours, pattern))


def without_copies(files: Iterable[File]) -> list[File]:
    """One file for each value of the fields, sorted by them.

    Where a zip lies beside what it unpacks to, its files are the ones kept, since a checksum guards them.
    """
    kept = {file.fields: file for file in sorted(files, key=lambda file: file.member is not None)}
    return [kept[fields] for fields in sorted(kept, key=lambda fields: [field.zfill(12) for field in fields])]


def _matches(paths: Iterable[str], pattern: str) -> Iterator[File]:
    ending = re.compile(f"/(?:{pattern})$", re.IGNORECASE)

    def fields_of(path: str) -> tuple[str, ...] | None:
        match = ending.search(path.replace("\\", "/"))
        return tuple(map(str.lower, match.groups(""))) if match else None

    for path in paths:
        if path.lower().endswith(".zip"):
            with damage_named(path), zipfile.ZipFile(path) as archive:
                for info in archive.infolist():
                    fields = fields_of(f"{path[:-4]}/{info.filename}")
                    if fields is not None and "/._" not in f"/{info.filename}":
                        yield File(path, info.filename, info.file_size, info.CRC, fields)
        elif (fields := fields_of(path)) is not None:
            status = os.stat(path)
            yield File(path, None, status.st_size, status.st_mtime_ns, fields)


class Reader(ExitStack):
    """Reads files, and keeps each zip open until it is closed: NTU's take half a second to open."""

    def __init__(self) -> None:
        super().__init__()
        self._archives: dict[str, zipfile.ZipFile] = {}

    def read(self, file: File) -> bytes:
        if file.size > MAX_FILE_BYTES:
            raise ValueError(f"{file} is larger than the limit of {MAX_FILE_BYTES >> 20} MB for one such file.")
        if file.member is None:
            return Path(file.path).read_bytes()
        with damage_named(file):
            if file.path not in self._archives:
                self._archives[file.path] = self.enter_context(zipfile.ZipFile(file.path))
            return self._archives[file.path].read(file.member)


def contents(files: Iterable[File]) -> Iterator[tuple[File, bytes]]:
    """Each file with its bytes."""
    with Reader() as reader:
        for file in files:
            yield file, reader.read(file)


@contextmanager
def opened(file: File, scratch_folder: Path) -> Iterator[BinaryIO]:
    """A file of any size, open for reading at any offset. One in a zip is unpacked into `scratch_folder` meanwhile."""
    if file.member is None:
        with open(file.path, "rb") as stream:
            yield stream
        return
    scratch_folder.mkdir(parents=True, exist_ok=True)
    if file.size > shutil.disk_usage(scratch_folder).free:
        raise OSError(f"{file} needs {file.size >> 20} MB to unpack, which {scratch_folder} does not have free.")
    with tempfile.TemporaryFile(dir=scratch_folder) as scratch:
        with damage_named(file), zipfile.ZipFile(file.path) as archive, archive.open(file.member) as member:
            shutil.copyfileobj(member, scratch)
        scratch.seek(0)
        yield scratch


def _walk(path: str, visited: set[str]) -> Iterator[str]:
    """Every file at or below `path` but hidden ones. Links are followed, each folder once."""
    if not os.path.isdir(path):
        yield from filter(os.path.isfile, [path])
    elif (real := os.path.realpath(path)) not in visited:
        visited.add(real)
        for entry in sorted(os.scandir(path), key=lambda entry: entry.name):
            if not entry.name.startswith("."):
                yield from [entry.path] if entry.is_file() else _walk(entry.path, visited)


@contextmanager
def damage_named(name: object) -> Iterator[None]:
    """Turns what goes wrong in a zip into a sentence about `name`."""
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise ValueError(f"{name} is cut off or damaged ({error}); get it again.") from error
    except RuntimeError as error:  # A password, or a kind of compression that Python lacks.
        raise ValueError(f"{name} cannot be unzipped here ({error}); unpack it first.") from error
