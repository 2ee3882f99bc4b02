"""The pages in a real browser. `visit` fails a test on any request, console error or dialog."""

import csv
import io

import numpy as np

import skeleton_zoo as zoo
from skeleton_zoo.cli import main
from skeleton_zoo.datasets import synthetic
from skeleton_zoo.datasets.checks import check
from skeleton_zoo.inference.timeline import Segment
from skeleton_zoo.plot import html
from skeleton_zoo.plot.clip_page import clip_page
from skeleton_zoo.plot.dataset_page import Verdicts, dataset_page
from skeleton_zoo.plot.run_page import run_page
from skeleton_zoo.training.runs import read_run
from skeleton_zoo.training.train import train

SCRIPT, FORMULA, MARKUP = "<script>alert(1)</script>", "=1+1", "<b>$x$%{y}&lt;"


def test_the_skeleton_figure_plays_flat_and_in_3d(visit, tmp_path):
    clip = zoo.Clip(synthetic.clip("wave").points[0, :24:4], "kinect20")
    for view, up in (("camera", "y"), ("3d", "z")):
        zoo.plot.skeleton(clip, view=view).write_html(tmp_path / "wave.html", auto_play=False)
        page = visit(tmp_path / "wave.html")
        plot, heights = page.locator(".plotly-graph-div"), f"plot => [...plot._fullData[2].{up}]"
        first = plot.evaluate(heights)
        plot.locator(".updatemenu-button", has_text="Play").click()
        page.wait_for_function("() => document.querySelector('.plotly-graph-div')._fullLayout.sliders[0].active == 5")
        assert np.nanmax(np.abs(np.subtract(plot.evaluate(heights), first))) > 0.2
        assert not plot.locator(".no-webgl, [data-title^='Share']").count()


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
    page = show(html.Page(SCRIPT, MARKUP, [html.plot(figure) for figure, _ in expected]))
    assert page.title() == page.locator("h1").inner_text() == SCRIPT
    for plot, (_, shown) in zip(page.locator("section").all(), expected, strict=True):
        assert all(name in plot.text_content() for name in shown), plot.text_content()
    bars = page.locator(".plotly-graph-div").nth(4)
    bars.evaluate("plot => Plotly.Fx.hover(plot, [{curveNumber: 0, pointNumber: 2}])")
    assert bars.locator(".hovertext").text_content() == MARKUP


def test_names_stay_text_in_a_datasets_page(show, raised_wrist):
    clips = awkward_clips()
    dataset = zoo.datasets.Dataset([*clips, clips[0]], name=SCRIPT)
    page = show(dataset_page(dataset, check(dataset), Verdicts.of(raised_wrist([SCRIPT, SCRIPT + "2"]), dataset)), 390)
    findings, mistakes, player, classes = (page.locator("section").nth(index).inner_text() for index in range(4))
    assert page.title() == SCRIPT and f"{SCRIPT} = {SCRIPT}" in findings and f"{MARKUP}: 2" in findings
    assert f"{MARKUP}, taken for {SCRIPT}" in mistakes and f"1. {SCRIPT}" in player
    assert page.locator("#caption").inner_text().startswith(SCRIPT)
    assert all(name in classes for name in (SCRIPT, FORMULA, MARKUP))
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_names_stay_text_in_the_player(show):
    names = [SCRIPT, "<!--<script>", "__proto__", "\u2028\udcff"]
    clip = zoo.Clip(np.random.default_rng(0).random((4, 4, 2)), zoo.Layout(MARKUP, names), source=MARKUP)
    page = show(clip_page(clip, labels=[(name, at, at + 1, None) for at, name in enumerate(names)]))
    assert page.title() == MARKUP and page.locator("#caption").inner_text() == SCRIPT
    assert page.locator(".mark").all_text_contents()[:3] == names[:3]


def test_names_stay_text_in_a_runs_page_and_its_csv(visit, tmp_path):
    clips = [clip.replace(source=MARKUP) for clip in awkward_clips()]
    wrong = clips[1].replace(label=FORMULA)  # One test clip under two labels makes sure of a mistake.
    data = zoo.datasets.Dataset([*clips, wrong], protocols=synthetic.clips().protocols)
    train("stgc_no_l", data, run=tmp_path / "run", output=tmp_path, changes={"epochs": 3})
    assert main(["show", str(tmp_path / "run"), "-o", str(tmp_path / "run.html")]) == 0
    page, run = visit(tmp_path / "run.html", 390), read_run(tmp_path / "run")
    assert page.locator(".ytick", has_text=SCRIPT).count() == page.locator(".xtick", has_text=MARKUP).count() == 1
    assert not page.locator(".modebar-btn").count() and page.evaluate("document.documentElement.scrollWidth") == 390
    true, said = next(row[1:] for row in run.evaluation.predictions if row[1] != row[2])
    assert page.locator("li").first.text_content() == f"{true}, taken for {said}: {MARKUP}"
    assert list(zoo.plot.curves(tmp_path / "run").data[0].y) == run.history["loss"]
    cells = [cell for row in csv.reader(io.StringIO(run.evaluation.to_csv())) for cell in row]
    assert f"'{FORMULA}" in cells and FORMULA not in cells

    (tmp_path / "run/card.json").unlink()
    assert "has saved 3 of 3 epochs" in run_page(read_run(tmp_path / "run")).html()
