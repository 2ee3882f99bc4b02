"""A zip as a folder."""

import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from skeleton_zoo._util.messages import Tell
from skeleton_zoo.datasets.storage.archives import damage_named

MAX_ZIP_BYTES = 32 * 2**30


@dataclass(frozen=True)
class Renaming:
    """Makes text name the zip in place of the scratch folder."""

    scratch: Path
    archive: Path

    def __call__(self, text: str) -> str:
        return text.replace(str(self.scratch), str(self.archive))

    def telling(self, tell: Tell) -> Tell:
        return lambda message: tell(self(message))


@contextmanager
def unzipped(path: Path) -> Iterator[tuple[Path, Renaming]]:
    """A scratch folder of what a zip holds; any other path as it is."""
    if path.suffix.lower() != ".zip" or not path.is_file():
        yield path, Renaming(path, path)
        return
    with tempfile.TemporaryDirectory() as scratch:
        shown = Renaming(Path(scratch, path.stem), path)
        shown.scratch.mkdir()
        with damage_named(path), zipfile.ZipFile(path) as archive:
            room = min(MAX_ZIP_BYTES, shutil.disk_usage(scratch).free // 2)
            if sum(member.file_size + 4096 for member in archive.infolist()) > room:
                raise ValueError(f"{path} unpacks to more than {room / 2**30:.0f} GiB; unpack it yourself.")
            for member in archive.infolist():
                with suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
                    member.filename = member.filename.encode("cp437").decode()
                member.filename = member.filename.replace("\\", "/")
                archive.extract(member, shown.scratch)
        try:
            yield shown.scratch, shown
        except ValueError as error:
            raise ValueError(shown(str(error))) from None
