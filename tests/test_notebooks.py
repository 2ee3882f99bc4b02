"""Runs each notebook in a fresh kernel, in an empty folder."""

import os
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def test_they_are_numbered_in_turn():
    assert [path.name[0] for path in NOTEBOOKS] == list("123456789")[: max(len(NOTEBOOKS), 7)]


@each_notebook
def test_it_is_stored_without_outputs(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)


@each_notebook
def test_it_runs_says_what_it_used_and_leaves_nothing_behind(path, tmp_path, zoo_home, monkeypatch, request):
    # Half of them run without the data even where it is at hand, so that one pass covers both ways of getting clips.
    if NOTEBOOKS.index(path) % 2 == 0:
        monkeypatch.delenv("SKELETON_ZOO_DATA", raising=False)
    elif data := os.environ.get("SKELETON_ZOO_DATA"):
        monkeypatch.setenv("SKELETON_ZOO_DATA", str(Path(data).resolve()))
    real = "SKELETON_ZOO_DATA" in os.environ and Path(os.environ["SKELETON_ZOO_DATA"], "florence").exists()
    if "video" in path.name:  # It films a drawn figure.
        request.getfixturevalue("pose_models")
        real = False
    monkeypatch.setenv("PATH", os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]))
    (folder := tmp_path / "anywhere").mkdir()
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, timeout=600, coalesce_streams=True, resources={"metadata": {"path": folder}}).execute()

    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    outputs = [output for cell in cells for output in cell.outputs]
    printed = "".join(output.get("text", "") for output in outputs)
    assert ("Using real data" if real else "Using generated clips") in printed
    assert "Warning" not in printed and "Traceback" not in printed
    assert any("application/vnd.plotly.v1+json" in output.get("data", ()) for output in outputs)
    assert any(character.isdigit() for character in cells[-1].outputs[-1].text)
    assert not list(folder.iterdir()) and not (zoo_home / "weights").exists()
