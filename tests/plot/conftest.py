import os
import shutil

import numpy as np
import pytest

from skeleton_zoo.blueprint import Blueprint
from skeleton_zoo.inference.predictors import Predictor
from skeleton_zoo.skeletons import InputSpec, as_layout


class RaisedWrist(Predictor):
    """A model whose reasons are known: the first class's log-odds are 10 x the right wrist's mean rise in metres."""

    has_familiarity, _at_once = True, 128

    def __init__(self, classes=("raised", "lowered"), unknown_below=0):
        spec = InputSpec(as_layout("kinect20"), frames=32)
        super().__init__(Blueprint("stgc", spec, tuple(classes), unknown_below=unknown_below))

    def _run(self, batch):
        height = batch[:, 0, :, self.spec.layout.index("right_wrist"), 1] - batch[:, 0, :, 0, 1]
        raised = 1 / (1 + np.exp(-10 * height.mean(axis=1, dtype=np.float64)))
        return [np.stack([raised, 1 - raised], axis=1), np.full(len(batch), 0.5)]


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
            executable_path=program,
            args=["--disable-quic", "--disable-background-networking", "--enable-unsafe-swiftshader"],
        )
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser):
    """Opens a file. The test fails if the page asks for anything else, logs an error or opens a dialog.

    The player starts paused, unless the page is `timed`: then it plays as far as the test runs `page.clock`.
    """
    context, trouble = browser.new_context(offline=True), []
    context.set_default_timeout(120_000)

    def open_page(path, width=1040, *, timed=False):
        page, address = context.new_page(), path.resolve().as_uri()
        own = (address, "blob:")
        page.on("request", lambda request: request.url.startswith(own) or trouble.append(f"request for {request.url}"))
        page.on("console", lambda message: message.type != "error" or trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.on("dialog", lambda dialog: (trouble.append(f"dialog {dialog.message}"), dialog.dismiss()))
        page.set_viewport_size({"width": width, "height": 760})
        page.emulate_media(reduced_motion="no-preference" if timed else "reduce")
        if timed:
            page.clock.install(time=0)
            page.clock.pause_at(3600)
        page.goto(address)
        page.wait_for_function("() => [...document.querySelectorAll('.plotly-graph-div')].every(p => p._fullLayout)")
        page.locator("#clock:empty").wait_for(state="detached")
        return page

    yield open_page
    context.close()
    assert trouble == []


@pytest.fixture
def show(visit, tmp_path):
    """Opens a `Page`."""

    def written(page, *arguments, **options):
        (tmp_path / "page.html").write_text(page.html(), encoding="utf-8")
        return visit(tmp_path / "page.html", *arguments, **options)

    return written
