import os
import shutil

import numpy as np
import pytest

from skeleton_zoo.blueprint import Blueprint
from skeleton_zoo.inference.predictors import Predictor
from skeleton_zoo.skeletons import InputSpec, as_layout


class RaisedWrist(Predictor):
    """A model whose reasons are known: the first class's log-odds are 10 x the right wrist's mean rise in metres."""

    def __init__(self, classes=("raised", "lowered")):
        super().__init__(Blueprint("stgc", InputSpec(as_layout("kinect20"), frames=32), tuple(classes)))

    def _one(self, batch):
        height = batch[:, 0, :, self.spec.layout.index("right_wrist"), 1] - batch[:, 0, :, 0, 1]
        raised = 1 / (1 + np.exp(-10 * height.mean(axis=1, dtype=np.float64)))
        return np.stack([raised, 1 - raised], axis=1).astype(np.float32)

    def _fill(self, probabilities, batch):
        probabilities[:] = self._one(batch)


@pytest.fixture
def raised_wrist():
    return RaisedWrist


@pytest.fixture(scope="module")  # Playwright runs an event loop, which must not outlast its tests.
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=program, args=["--disable-quic", "--enable-unsafe-swiftshader"]
        )
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser):
    """Opens a file. The test fails if the page asks for anything else, logs an error or opens a dialog."""
    context, trouble = browser.new_context(viewport={"width": 1040, "height": 760}, offline=True), []
    context.set_default_timeout(120_000)

    def open_page(path):
        page, address = context.new_page(), path.resolve().as_uri()
        page.on("request", lambda request: request.url == address or trouble.append(f"request for {request.url}"))
        page.on("console", lambda message: message.type != "error" or trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.on("dialog", lambda dialog: (trouble.append(f"dialog {dialog.message}"), dialog.dismiss()))
        page.goto(address)
        page.wait_for_function("() => [...document.querySelectorAll('.plotly-graph-div')].every(p => p._fullLayout)")
        return page

    yield open_page
    context.close()
    assert trouble == []
