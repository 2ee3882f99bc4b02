"""Fetching a benchmark that its authors publish openly."""

import http.client
import tempfile
import urllib.request
from pathlib import Path

from skeleton_zoo._util.messages import progress, say
from skeleton_zoo.datasets.benchmarks.benchmark import Benchmark

MAX_BYTES = 256 * 2**20  # The largest download has 15 MB.
_TIMEOUT_SECONDS = 30


def download(benchmark: Benchmark, folder: Path) -> None:
    """Put a benchmark's files in `folder`, once all have arrived and can be read. Files already there are kept."""
    say(f"Downloading {benchmark.title} ({benchmark.credit}; {benchmark.terms}) to {folder}.")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".download-", dir=folder) as scratch:
        arrived = [fetch(url, Path(scratch), folder) for url in benchmark.downloads]
        try:
            benchmark.read(Path(scratch))
        except (ValueError, OSError) as error:
            raise OSError(f"The download of {benchmark.where} is cut off or is not the dataset; try again.") from error
        for file in arrived:
            if not (folder / file.name).exists():
                file.replace(folder / file.name)


def fetch(url: str, scratch: Path, folder: Path) -> Path:
    """Download a file into `scratch`. `folder` is where a message tells people to put it themselves."""
    path = scratch / url.rsplit("/", 1)[1]
    try:
        with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response, path.open("wb") as stream:
            announced = response.length
            with progress(None, path.name, total=announced, unit="B") as bar:
                while block := response.read(2**16):
                    bar.update(stream.write(block))
                    if stream.tell() > MAX_BYTES:
                        raise OSError(f"it is larger than the limit of {MAX_BYTES >> 20} MB")
            if announced is not None and stream.tell() < announced:
                raise OSError(f"it was cut off after {stream.tell()} of {announced} bytes")
    except (OSError, http.client.HTTPException) as error:
        raise OSError(f"Could not download {url} ({error}); try again, or fetch it yourself into {folder}.") from error
    return path
