"""Runs the manual's Python, parses its commands and follows its links."""

import importlib
import re
import shlex
from pathlib import Path

import numpy as np
import pytest

from skeleton_zoo import cli
from skeleton_zoo.datasets import synthetic
from skeleton_zoo.video.puppets import film

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^(?P<exempt><!-- not run: .+ -->\n)?```(?P<language>\w*)\n(?P<code>(?s:.*?))^```$", re.MULTILINE)


def text_of(page):
    return page.read_text(encoding="utf-8")


def prose(page):
    return FENCE.sub("", text_of(page))


def blocks(page, *languages):
    return [block for block in FENCE.finditer(text_of(page)) if block["language"] in languages]


def commands(page):
    """The words after `skeleton-zoo`, for each use of it in a shell block."""
    lines = (line for block in blocks(page, "sh", "bash", "shell") for line in block["code"].splitlines())
    parts = (shlex.split(part, comments=True) for line in lines for part in re.split(r" && | \| ", line))
    return [words[words.index("skeleton-zoo") + 1 :] for words in parts if "skeleton-zoo" in words]


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def each_page(having):
    return pytest.mark.parametrize("page", list(filter(having, PAGES)), ids=lambda page: page.stem)


def write_table(clip, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    header = ",".join(f"{joint}_{axis}" for joint in clip.layout.joints for axis in "xy")
    np.savetxt(path, clip.points.reshape(clip.frames, -1), "%.2f", ",", header=header, comments="")


@pytest.fixture
def scratch_folder(tmp_path, monkeypatch):
    for clip in synthetic.clips(("wave", "clap", "squat"), layout="coco17"):
        write_table(clip, tmp_path / "my_clips" / clip.label / f"{clip.subject}_{clip.label}.csv")
    write_table(synthetic.clip("wave", layout="coco17", seed=99), tmp_path / "me_waving.csv")
    monkeypatch.chdir(tmp_path)


@each_page(lambda page: blocks(page, "python"))
def test_its_python_runs(page, request, monkeypatch):
    examples = blocks(page, "python")
    if any("datasets.load(" in block["code"] and not block["exempt"] for block in examples):
        monkeypatch.setenv("SKELETON_ZOO_DATA", str(request.getfixturevalue("data_root")))
    request.getfixturevalue("scratch_folder")  # After the data, whose path may be relative.
    if any("me_waving.mp4" in block["code"] and not block["exempt"] for block in examples):
        request.getfixturevalue("pose_models")
        film(synthetic.clip("wave", layout="coco17", seed=99), Path("me_waving.mp4"))
    namespace = {"__name__": "__main__"}
    for block in examples:
        # Blank lines in front make a traceback point at the page's own line.
        code = compile("\n" * block.string.count("\n", 0, block.start("code")) + block["code"], page, "exec")
        if not block["exempt"]:
            exec(code, namespace)


@each_page(commands)
def test_its_commands_parse(page, monkeypatch):
    parsed = []
    for name in cli.COMMANDS:
        monkeypatch.setattr(importlib.import_module(f"skeleton_zoo.cli.{name}"), "run", parsed.append)
    for words in commands(page):
        assert cli.main(words) == 0, words
    assert len(parsed) == len(commands(page))


@each_page(lambda page: "](" in prose(page))
def test_its_links_resolve(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert not broken


def test_the_readme_lists_every_page():
    assert not [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT).as_posix()})" not in prose(PAGES[0])]


def test_every_shipped_card_is_linked():
    linked = re.findall(r"\(\.\./pretrained/(\w+)\.md\)", prose(ROOT / "docs" / "models.md"))
    assert set(linked) == {path.stem for path in (ROOT / "pretrained").glob("*.npz")}


@pytest.mark.parametrize("module", ["", ".datasets", ".layers", ".plot"])
def test_every_public_name_is_in_the_api_page(module):
    page = text_of(ROOT / "docs" / "api.md")
    names = importlib.import_module(f"skeleton_zoo{module}").__all__
    assert not [name for name in names if not re.search(rf"`{name}[`(]", page)]
