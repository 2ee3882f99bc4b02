import re

import generated_ntu
import pytest

from skeleton_zoo.cli import main


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    """Runs go to runs/ in the working folder by default."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def ntu_pickle(tmp_path_factory):
    """48 generated clips, of which the cv protocol trains on 32."""
    return generated_ntu.write("pickle", tmp_path_factory.mktemp("ntu"))


@pytest.fixture
def command(capsys):
    """Runs skeleton-zoo and returns what it printed. With `refused`, expects status 2 and returns its one sentence."""

    def run(*words, refused=False):
        capsys.readouterr()
        try:
            status = main([str(word) for word in words])
        except SystemExit as exit:
            status = exit.code
        out, err = capsys.readouterr()
        assert status == (2 if refused else 0), err
        if refused:
            err = re.sub(r"\ARead as .*\n", "", err)  # It may have got as far as reading.
            assert not out and err.count("\n") == 1, err
        return err if refused else out

    return run
