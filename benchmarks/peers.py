"""Pocket GCN beside ST-GCN++, ST-GCN (mmaction2) and MiniRocket (aeon): one process, one thread, UTD-MHAD's clips.

The first run installs the peers in an environment of their own. Pocket GCN's exported files run there too.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

import numpy as np

import skeleton_zoo as zoo
from skeleton_zoo._util.files import home
from skeleton_zoo._util.messages import say

HERE = Path(__file__).resolve().parent
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "MKL", "OPENBLAS", "NUMBA")}


def peers_python(folder: Path) -> Path:
    """The interpreter of the peers' environment, which is created or brought up to date first."""
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    wanted, installed = HERE / "peers_requirements.txt", folder / "installed.txt"
    if not python.exists():
        venv.create(folder, with_pip=True, symlinks=os.name != "nt")
    if not installed.exists() or installed.read_text() != wanted.read_text():
        say(f"Installing the peers in {folder}.")
        subprocess.run([python, "-m", "pip", "install", "--quiet", "-r", wanted], check=True, stdout=sys.stderr)
        installed.write_text(wanted.read_text())
    return python


def write_clips(path: Path) -> None:
    train, test = zoo.datasets.load("utd_mhad").splits()[0]
    clips = [*train, *test]
    np.savez(
        path,
        points=np.concatenate([clip.points[0] for clip in clips]),
        frames=[clip.frames for clip in clips],
        labels=[clip.label for clip in clips],
        training=len(train),
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="pocket_gcn_utd_mhad", help="our model's name or file")
    parser.add_argument("--env", type=Path, default=home(cache=True) / "peers", help="the peers' environment")
    arguments = parser.parse_args()
    model = zoo.load(arguments.model)
    model.require_trained()
    python = peers_python(arguments.env)
    with tempfile.TemporaryDirectory() as folder:
        write_clips(Path(folder, "clips.npz"))
        for precision in ("int8", "float32"):
            zoo.export(model, Path(folder, f"{precision}.tflite"), quantize=precision)
        command = [python, HERE / "peers_measure.py", folder, str(model.count_params())]
        return subprocess.run(command, env=os.environ | ONE_THREAD | {"PYTHONPATH": str(HERE.parent)}).returncode


if __name__ == "__main__":
    sys.exit(main())
