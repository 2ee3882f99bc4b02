"""The size of `show`'s pages, and the processor time to write them and for Chromium to draw them.

python benchmarks/pages.py RECORDINGS

RECORDINGS is the folder with combat_kinect.zip and tennis_movenet.zip.
"""

import shutil
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

import skeleton_zoo as zoo
from skeleton_zoo.cli import main


def inputs(recordings: Path, scratch: Path) -> dict[str, list[str]]:
    for name in ("combat_kinect", "tennis_movenet"):
        with zipfile.ZipFile(recordings / f"{name}.zip") as archive:
            archive.extractall(scratch / name)
    files = sorted((scratch / "combat_kinect").glob("person0*.csv"))
    frames = np.concatenate([zoo.read(file).points[0] for file in files])
    np.save(scratch / "hour.npy", np.resize(frames, (30 * 3600, *frames.shape[1:])))
    model = ["--model", "pocket_gcn_general"]
    return {
        "one recording, with a model": [str(files[0]), *model],
        "an hour": [str(scratch / "hour.npy")],
        "an hour, with a model": [str(scratch / "hour.npy"), *model],
        "1,350 clips": [str(scratch / "tennis_movenet")],
        "1,350 clips, with a model": [str(scratch / "tennis_movenet"), *model],
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        program, output = shutil.which("chromium") or shutil.which("chromium-browser"), Path(folder) / "page.html"
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-background-networking"])
        for name, words in inputs(Path(sys.argv[1]), Path(folder)).items():
            started = time.process_time()
            assert main(["show", *words, "-o", str(output)]) == 0
            written, page = time.process_time() - started, browser.new_page(offline=True)
            tools = page.context.new_cdp_session(page)
            tools.send("Performance.enable")
            page.goto(output.as_uri())
            page.locator("#clock:empty").wait_for(state="detached")
            drawn = next(
                m["value"] for m in tools.send("Performance.getMetrics")["metrics"] if m["name"] == "ProcessTime"
            )
            page.close()
            print(f"{name}: {output.stat().st_size / 1e6:.2f} MB, written in {written:.1f} s, drawn in {drawn:.1f} s")
