"""The pages in a real browser. `visit` fails a test on any request, console error or dialog."""

import csv
import io

import numpy as np
import pytest

import skeleton_zoo as zoo
from skeleton_zoo.cli import main
from skeleton_zoo.datasets import synthetic
from skeleton_zoo.inference.timeline import Segment
from skeleton_zoo.plot import html
from skeleton_zoo.plot.pages import clip_page, dataset_page, run_page
from skeleton_zoo.training.runs import read_run
from skeleton_zoo.training.train import train

SCRIPT, FORMULA, MARKUP = "<script>alert(1)</script>", "=1+1", "<b>$x$%{y}&lt;"


@pytest.fixture
def show(visit, tmp_path):
    def written(page):
        (tmp_path / "page.html").write_text(page, encoding="utf-8")
        return visit(tmp_path / "page.html")

    return written


def test_a_clip_plays_by_itself_and_on_request(visit, tmp_path):
    np.save(tmp_path / "wave.npy", synthetic.clip("wave").points[0, :24:4])
    assert main(["show", str(tmp_path / "wave.npy"), "-o", str(tmp_path / "wave.html")]) == 0
    page = visit(tmp_path / "wave.html")
    flat, solid = page.locator(".plotly-graph-div").all()
    at_the_end = "index => document.querySelectorAll('.plotly-graph-div')[index]._fullLayout.sliders[0].active == 5"
    page.wait_for_function(at_the_end, arg=0)

    def drawn():
        return flat.locator(".scatterlayer path.js-line").evaluate_all("lines => lines.map(l => l.getAttribute('d'))")

    last = drawn()
    flat.locator(".slider-rail-touch-rect").click(position={"x": 2, "y": 8})
    page.wait_for_function("() => document.querySelector('.plotly-graph-div')._fullLayout._currentFrame == '0'")
    assert len(drawn()) == len(last) > 15 and drawn() != last

    first = solid.evaluate("plot => [...plot._fullData[2].z]")
    solid.locator(".updatemenu-button", has_text="Play").click()
    page.wait_for_function(at_the_end, arg=1)
    assert np.nanmax(np.abs(np.subtract(solid.evaluate("plot => [...plot._fullData[2].z]"), first))) > 0.2
    assert solid.locator("canvas").count() and not solid.locator(".no-webgl").count()
    assert not page.locator("[data-title^='Share']").count()


def test_an_hour_makes_a_page_no_heavier_than_ten_seconds_do(show):
    points = np.resize(synthetic.clip("squat", layout="coco17").points, (108_000, 17, 2))
    points[50_000:51_000] = np.nan
    hour = clip_page(zoo.Clip(points, "coco17", fps=30))
    assert len(hour) < len(clip_page(zoo.Clip(points[:300], "coco17", fps=30))) + 100_000
    page = show(hour)
    page.wait_for_function("() => document.querySelector('.plotly-graph-div')._fullLayout.sliders[0].active > 0")
    page.locator(".updatemenu-button", has_text="Pause").click()
    page.wait_for_function("() => !document.querySelector('.plotly-graph-div')._transitionData._frameQueue.length")
    assert "15 evenly spaced excerpts" in page.locator("section").first.inner_text()


def awkward_clips():
    actions = {"wave": SCRIPT, "clap": FORMULA, "bow": MARKUP}
    return [clip.replace(label=actions[clip.label], source=SCRIPT) for clip in synthetic.clips(actions, 2)]


def test_names_stay_text_in_every_plot(show, raised_wrist):
    names, model = [SCRIPT, FORMULA, MARKUP], raised_wrist([SCRIPT, MARKUP])
    wave = synthetic.clip("wave").replace(label=MARKUP, source=FORMULA)
    own = zoo.Clip(np.random.default_rng(0).random((3, 3, 2)), zoo.Layout(MARKUP, names, [(0, 1)]))
    expected = [
        (zoo.plot.skeleton(wave, view="side", stop=2), [MARKUP, FORMULA]),
        (zoo.plot.gaps(own), names),
        (zoo.plot.graph(own.layout), [MARKUP]),
        (zoo.plot.three_frame_graph(own.layout, joint=SCRIPT), [MARKUP, SCRIPT]),
        (zoo.plot.scores(zoo.Prediction(SCRIPT, 0.5, dict(zip(names, (0.5, 0.3, 0.2), strict=True)))), names),
        (zoo.plot.timeline([Segment(i, i + 1, n, 1, 0, 0, 1) for i, n in enumerate(names)]), names),
        (zoo.plot.explanation(model, wave), [SCRIPT]),
    ]
    page = show(html.document(SCRIPT, MARKUP, [html.plot(figure) for figure, _ in expected]))
    assert page.title() == page.locator("h1").inner_text() == SCRIPT
    for plot, (_, shown) in zip(page.locator(".plotly-graph-div").all(), expected, strict=True):
        assert all(name in plot.text_content() for name in shown), plot.text_content()
    bars = page.locator(".plotly-graph-div").nth(4)
    bars.evaluate("plot => Plotly.Fx.hover(plot, [{curveNumber: 0, pointNumber: 2}])")
    assert bars.locator(".hovertext").text_content() == MARKUP


def test_names_stay_text_in_a_datasets_page(show):
    clips = awkward_clips()
    page = show(dataset_page(zoo.datasets.Dataset([*clips, clips[0]], name=SCRIPT)))
    findings, examples, sizes = (page.locator("section").nth(index).text_content() for index in range(3))
    assert page.title() == SCRIPT and f"{SCRIPT} = {SCRIPT}" in findings and f"{MARKUP}: 2" in findings
    assert page.locator(".textpoint", has_text=MARKUP).count() == 1 and FORMULA in examples
    assert page.locator(".ytick", has_text=SCRIPT).count() == 1 and FORMULA in sizes


def test_names_stay_text_in_a_runs_page_and_its_csv(show, tmp_path):
    clips = [clip.replace(source=MARKUP) for clip in awkward_clips()]
    wrong = clips[1].replace(label=FORMULA)  # One test clip under two labels makes sure of a mistake.
    data = zoo.datasets.Dataset([*clips, wrong], protocols=synthetic.clips().protocols)
    train("stgc_no_l", data, run=tmp_path / "run", output=tmp_path, changes={"epochs": 3})
    assert main(["show", str(tmp_path / "run"), "-o", str(tmp_path / "run.html")]) == 0
    page, run = show((tmp_path / "run.html").read_text(encoding="utf-8")), read_run(tmp_path / "run")
    assert page.locator(".ytick", has_text=SCRIPT).count() == page.locator(".xtick", has_text=MARKUP).count() == 1
    true, said = next(row[1:] for row in run.evaluation.predictions if row[1] != row[2])
    assert page.locator("li").first.text_content() == f"{true}, taken for {said}: {MARKUP}"
    assert list(zoo.plot.curves(tmp_path / "run").data[0].y) == run.history["loss"]
    cells = [cell for row in csv.reader(io.StringIO(run.evaluation.to_csv())) for cell in row]
    assert f"'{FORMULA}" in cells and FORMULA not in cells

    (tmp_path / "run/card.json").unlink()
    assert "has saved 3 of 3 epochs" in run_page(read_run(tmp_path / "run"))
