import hashlib
import http.server
import io
import os
import pickle
import shutil
import subprocess
import sys
import threading
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import skeleton_zoo as zoo
from skeleton_zoo.cli import main
from skeleton_zoo.datasets.storage import plain_pickle
from skeleton_zoo.models import registry
from skeleton_zoo.models.checkpoints import published
from skeleton_zoo.models.checkpoints.conversion import UnknownNetworkError, convert
from skeleton_zoo.models.checkpoints.description import from_name
from skeleton_zoo.models.checkpoints.reading import read_checkpoint
from skeleton_zoo.models.checkpoints.torch_file import read_torch


def test_depth_and_widths_come_from_the_weights_and_the_rest_from_the_configuration(reference):
    blueprint, _, rest = read_checkpoint(reference.folder / "stgcn.pth", {"classes": list("abc")})
    assert (blueprint.settings["widths"], blueprint.settings["strides"]) == ([7, 7, 14], [1, 1, 2])
    assert (blueprint.spec.layout.name, blueprint.spec.shape, rest) == ("openpose18", (2, 7, 18, 3), {})


def test_what_a_file_does_not_say_is_asked_for_or_announced(reference, capsys):
    path = reference.folder / "stgcnpp.pth"
    with pytest.raises(ValueError, match=r"layout or stream or classes; .*kinect25 or openpose25.*3 names"):
        zoo.load(path)
    with pytest.raises(ValueError, match="has 25 joints, but coco17 has 17"):
        zoo.load(path, layout="coco17", stream="bone", classes=list("abc"))
    with pytest.raises(ValueError, match="did you mean 'bone'"):
        zoo.load(path, layout="kinect25", stream="bones", classes=list("abc"))
    assert "MMAction2's usual frames=100, people=2, normalization='body'" in capsys.readouterr().err


def test_every_published_file_is_known_by_its_name():
    assert len(published.every()) == 3 * 4 * 2 * 4
    for (name, stream), each in published.every().items():
        facts, preset = from_name(each.path), registry.find_preset(name)
        assert (facts["stream"], facts["layout"]) == (stream, preset.layout or "kinect25")
        assert tuple(facts["classes"]) == tuple(preset.benchmark.classes)
    assert published.published("ctrgcn_ntu120_cset_2d", "bone_motion").url == (
        "https://download.openmmlab.com/mmaction/pyskl/ckpt/ctrgcn/ctrgcn_pyskl_ntu120_xset_hrnet/bm.pth"
    )
    config = "stgcnpp_8xb16-joint-motion-u100-80e_ntu60-xsub-keypoint-3d"
    assert published.published("stgcnpp_ntu_cs", "joint_motion").url == (
        f"https://download.openmmlab.com/mmaction/v1.0/skeleton/stgcnpp/{config}/{config}_20221230-650de5cc.pth"
    )


def test_other_networks_are_refused(reference):
    weights, _ = read_torch(reference.folder / "stgcn.pth")
    with pytest.raises(UnknownNetworkError, match=r"also has backbone\.gcn\.0\.gcn\.down\.0\.weight"):
        convert(weights | {"backbone.gcn.0.gcn.down.0.weight": np.ones(3)})
    with pytest.raises(UnknownNetworkError, match="other names"):
        convert({"conv1.weight": np.ones(3)})


def test_code_in_a_checkpoint_is_never_run(tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    contents = pickle.dumps({"state_dict": MakesAFolder()}, 2)
    (tmp_path / "old.pth").write_bytes(contents)
    with zipfile.ZipFile(tmp_path / "new.pth", "w") as archive:
        archive.writestr("archive/data.pkl", contents)
    for name in ("old.pth", "new.pth"):
        with pytest.raises(ValueError, match=rf"{name} is refused: it asks for '\w+\.mkdir'"):
            zoo.load(tmp_path / name)
    assert not (tmp_path / "ran").exists()


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(["stgcn", "stgcnpp"]), st.floats(0, 0.999), st.booleans())
def test_damage_is_one_sentence_or_harmless(reference, tmp_path, name, where, cut):
    contents = bytearray((reference.folder / f"{name}.pth").read_bytes())
    at = int(where * len(contents))
    contents[at] ^= 0x55
    (path := tmp_path / "damaged.pth").write_bytes(contents[:at] if cut else contents)
    try:
        read_checkpoint(path, {"layout": "kinect25", "stream": "joint", "classes": list("abc")})
    except ValueError as error:
        assert "damaged.pth" in str(error)
    else:
        assert not cut


def test_reading_imports_no_framework(reference):
    code = (
        "import sys, pathlib; from skeleton_zoo.models.checkpoints.reading import read_checkpoint;"
        "read_checkpoint(pathlib.Path(sys.argv[1]), {'classes': list('abc')});"
        "assert not {'torch', 'keras', 'mmengine'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code, reference.folder / "stgcn.pth"], check=True)


@pytest.fixture
def server(reference, tmp_path, monkeypatch):
    """Serves the tiny ST-GCN++ on loopback, as stgcnpp_ntu_cs's bone stream. Yields the paths that were asked for."""
    shutil.copy(reference.folder / "stgcnpp.pth", served := tmp_path / "served.pth")
    asked = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(served.read_bytes())

        def log_message(self, *_):
            pass

    key, digest = ("stgcnpp_ntu_cs", "bone"), hashlib.sha256(served.read_bytes()).hexdigest()
    monkeypatch.setitem(published.every(), key, replace(published.every()[key], sha256=digest[:8]))
    monkeypatch.setattr("skeleton_zoo.models.checkpoints.description.NTU_CLASSES", ("a", "b", "c"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as running:
        monkeypatch.setattr(published, "HOST", f"http://127.0.0.1:{running.server_port}")
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield asked
        running.shutdown()


def test_a_name_fetches_its_checkpoint_once_and_only_when_asked(server, reference, zoo_home, capsys):
    assert not zoo.load("stgcnpp_ntu_cs", stream="bone", widths=[6], strides=[1]).is_trained()
    assert "is untrained; load('stgcnpp_ntu_cs', stream='bone', download=True)" in capsys.readouterr().err
    assert not server
    model = zoo.load("stgcnpp_ntu_cs", stream="bone", download=True, frames=7)
    assert "academic research only" in capsys.readouterr().err
    ours = model(zoo.prepare(model, reference.clips("stgcnpp")))
    np.testing.assert_allclose(ours, reference.scores("stgcnpp", "bone"), atol=1e-5)
    assert not zoo.load("stgcnpp_ntu_cs", stream="bone", download=True, classes=list("xyz")).is_trained()
    assert len(server) == 1
    (card,) = zoo_home.rglob("*.md")
    assert "as published by MMAction2, over ten samplings of each clip: 90.21%" in card.read_text()


@pytest.mark.parametrize(("name", "cause"), [("stgcnpp_ntu_cs", "checksum"), ("stgcnpp_ntu_cv", "is cut off")])
def test_a_wrong_download_is_not_kept(server, tmp_path, zoo_home, name, cause):
    (tmp_path / "served.pth").write_bytes((tmp_path / "served.pth").read_bytes()[:-100])
    with pytest.raises(OSError, match=cause):
        zoo.load(name, stream="bone", download=True)
    assert not [path for path in zoo_home.rglob("*") if path.is_file()]


def test_messages_and_the_list_lead_to_the_published_models(server, capsys):
    with pytest.raises(ValueError, match=r"another paper's .*stgcn_ntu_cv, stgcnpp_ntu_cv, ctrgcn_ntu_cv"):
        zoo.classify("deep_stgc_ntu_cv", [])
    with pytest.raises(ValueError, match="No weights are published for stgcn_kard"):
        zoo.load("stgcn_kard", download=True)
    main(["list", "stgc"])
    listed = capsys.readouterr().out
    assert "95.6%" in listed
    assert "different papers" in listed
    assert not server


def test_a_large_array_with_permuted_axes_leaves_the_rest_of_its_pickle_readable():
    array = np.arange(2400.0).reshape(2, 30, 40).transpose(1, 0, 2)
    stored, after = plain_pickle.load(io.BytesIO(pickle.dumps([array, "after"], 5)), "it")
    assert (stored.read().tolist(), after) == (array.tolist(), "after")
