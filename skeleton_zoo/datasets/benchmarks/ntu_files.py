"""Parsing many .skeleton files on every core."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from skeleton_zoo._util.messages import progress
from skeleton_zoo.datasets.storage import archives, cache

_FILES_PER_TASK = 64
_FILES_PER_WORKER = 400  # Fewer are parsed in less time than a process takes to start.
_MAX_WORKERS = 8  # Each holds the listing of a zip, 50 MB for NTU's.
_worker_reader = archives.Reader()  # Used in worker processes alone, and closed with them.


def records(files: Sequence[archives.File]) -> Iterator[cache.Record]:
    """Each file's people, in order."""
    parsed = progress(_parse_all(files), "Parsing NTU, once", total=len(files), unit="file")
    for points, file in zip(parsed, files, strict=True):
        yield points, {"source": str(file), "name": file.fields[0]}


def _parse_all(files: Sequence[archives.File]) -> Iterator[np.ndarray]:
    workers = min(len(files) // _FILES_PER_WORKER, _MAX_WORKERS)
    if workers > 1:
        # Unlike multiprocessing, loky neither forks a process that runs TensorFlow nor runs the user's script again.
        import loky

        workers = min(workers, loky.cpu_count())
    if workers <= 1:
        with archives.Reader() as reader:
            yield from (_parse(file, reader) for file in files)
        return
    pool = loky.ProcessPoolExecutor(workers, env={"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"})
    try:
        tasks = (files[start : start + _FILES_PER_TASK] for start in range(0, len(files), _FILES_PER_TASK))
        running = deque(pool.submit(_parse_in_worker, task) for task in islice(tasks, 3 * workers))
        while running:  # A task is added only as one is taken, so a slow disk cannot pile results up in memory.
            yield from running.popleft().result()
            running.extend(pool.submit(_parse_in_worker, task) for task in islice(tasks, 1))
    finally:
        pool.shutdown()


def _parse_in_worker(files: Sequence[archives.File]) -> list[np.ndarray]:
    return [_parse(file, _worker_reader) for file in files]


def _parse(file: archives.File, reader: archives.Reader) -> np.ndarray:
    from skeleton_zoo.formats.parsers.ntu_skeleton import parse_skeleton

    return parse_skeleton(reader.read(file), str(file))
