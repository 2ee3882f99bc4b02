"""Nothing that was made is lost: not a trained model, and not the process's standard error."""

import errno
import os
import subprocess
import sys

import pytest

from skeleton_zoo._util import files
from skeleton_zoo.cli import main


def test_of_two_writers_of_one_new_file_neither_loses_its_work(tmp_path):
    path = tmp_path / "mine.keras"
    with pytest.raises(FileExistsError, match=r"mine-2\.keras"), files.atomic(path, replace=False) as slow:
        slow.write_text("slow")
        with files.atomic(path, replace=False) as quick:
            quick.write_text("quick")
    assert {each.name: each.read_text() for each in tmp_path.iterdir()} == {
        "mine.keras": "quick",
        "mine-2.keras": "slow",
    }


COMMANDS = [
    "finetune gone -o {}/mine.keras",
    "train stgc_florence --data gone --output {}",
    "train stgc_florence --data gone --run {}",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_an_unwritable_output_is_found_before_any_data_is_read(command, tmp_path, capsys):
    (tmp_path / "file").touch()
    assert main(command.format(tmp_path / "file" / "below").split()) == 2
    assert "Cannot write" in capsys.readouterr().err


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("command", COMMANDS)
def test_so_is_a_full_disk(command, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(files.tempfile, "TemporaryFile", lambda dir: open("/dev/full", "wb"))  # noqa: SIM115
    assert main(command.format(tmp_path).split()) == 2
    assert os.strerror(errno.ENOSPC) in capsys.readouterr().err


THREADS = """
import os, shutil, sys, threading, time
import skeleton_zoo as zoo
from skeleton_zoo.backend import hushed
from skeleton_zoo.datasets import synthetic

def work(number):
    with hushed():
        time.sleep(0.02 * (number + 1))  # The last to come is the last to leave.
    labels.append(zoo.classify({model!r}, clip).label)

labels, clip = [], synthetic.clip("wave", layout="coco17")
threads = [threading.Thread(target=work, args=[number]) for number in range(4)]
[thread.start() for thread in threads], [thread.join() for thread in threads]
print(*labels)
os.write(2, b"still here")
"""


@pytest.mark.parametrize("start", ["", "import sys; sys.stderr = None"])
def test_threads_leave_standard_error_as_it_was(start, stored):
    done = subprocess.run(
        [sys.executable, "-c", start + THREADS.format(model=str(stored))], capture_output=True, text=True
    )
    assert done.stdout.split() == ["wave"] * 4 and done.stderr.endswith("still here")
