"""download=True, against a server on loopback."""

import dataclasses
import http.server
import io
import threading
import zipfile

import numpy as np
import pytest
import scipy.io

from skeleton_zoo import datasets
from skeleton_zoo.datasets import BENCHMARKS
from skeleton_zoo.datasets.storage import downloading


def utd_zip():
    matlab, archive = io.BytesIO(), io.BytesIO()
    scipy.io.savemat(matlab, {"d_skel": np.ones((20, 3, 5))})
    with zipfile.ZipFile(archive, "w") as opened:
        opened.writestr("Skeleton/a3_s1_t1_skeleton.mat", matlab.getvalue())
    return archive.getvalue()


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if self.path not in self.server.files:
            self.send_error(404)
            return
        body, announced = self.server.files[self.path]
        self.send_response(200)
        if announced:
            self.send_header("Content-Length", str(announced))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch):
    """Every download address points at it. `files` maps paths to (body, announced length)."""
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as running:
        running.files, running.requests = {}, []
        for name, record in list(BENCHMARKS.items()):
            urls = tuple(f"http://127.0.0.1:{running.server_port}/{url.split('/')[-1]}" for url in record.downloads)
            monkeypatch.setitem(BENCHMARKS, name, dataclasses.replace(record, downloads=urls))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("SKELETON_ZOO_DATA", raising=False)
        threading.Thread(target=running.serve_forever, args=(0.01,)).start()
        yield running
        running.shutdown()


def test_it_downloads_once_and_only_when_asked(server, zoo_home):
    server.files["/Skeleton.zip"] = utd_zip(), len(utd_zip())
    with pytest.raises(FileNotFoundError):
        datasets.load("utd_mhad")
    assert not server.requests
    for download in (True, True, False):
        assert datasets.load("utd_mhad", download=download)[0].label == "wave"
    assert server.requests == ["/Skeleton.zip"]
    assert [path.name for path in (zoo_home / "datasets/utd_mhad").iterdir()] == ["Skeleton.zip"]


def test_utkinect_arrives_whole_or_not_at_all(server, data_root, tmp_path):
    server.files["/joints.zip"] = (data_root / "utkinect/joints.zip").read_bytes(), None
    with pytest.raises(OSError, match=r"actionLabel\.txt.*404"):
        datasets.load("utkinect", tmp_path, download=True)
    assert not list(tmp_path.iterdir())
    server.files["/actionLabel.txt"] = (data_root / "utkinect/actionLabel.txt").read_bytes(), None
    assert len(datasets.load("utkinect", tmp_path, download=True)) == 199


@pytest.mark.parametrize(
    "reply",
    [(utd_zip()[:900], len(utd_zip())), (utd_zip()[:900], None), (b"<html>Sign in</html>", 20)],
    ids=["short of its length", "cut off with no length", "a web page"],
)
def test_a_bad_download_leaves_nothing_and_can_be_retried(server, tmp_path, reply):
    server.files["/Skeleton.zip"] = reply
    with pytest.raises(OSError, match="cut off"):
        datasets.load("utd_mhad", tmp_path, download=True)
    assert not list(tmp_path.iterdir())
    server.files["/Skeleton.zip"] = utd_zip(), None
    assert len(datasets.load("utd_mhad", tmp_path, download=True)) == 1


def test_an_oversized_download_is_stopped(server, tmp_path, monkeypatch):
    monkeypatch.setattr(downloading, "MAX_BYTES", 100)
    server.files["/Skeleton.zip"] = utd_zip(), None
    with pytest.raises(OSError, match="larger than the limit"):
        datasets.load("utd_mhad", tmp_path, download=True)


def test_other_datasets_say_where_to_get_them(server, tmp_path):
    with pytest.raises(FileNotFoundError, match="rose1"):
        datasets.load("ntu", tmp_path, download=True)
    assert not server.requests
