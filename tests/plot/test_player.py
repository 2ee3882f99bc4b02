"""The player in a real browser, opened from a file."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import skeleton_zoo as zoo
from skeleton_zoo.cli import main
from skeleton_zoo.datasets import synthetic
from skeleton_zoo.plot.clip_page import clip_page
from skeleton_zoo.plot.style import BLUE, ORANGE, RED

# The middle and the number of the stage's pixels of one colour.
INK = """(stage, colour) => {
  const {data, width} = stage.getContext("2d").getImageData(0, 0, stage.width, stage.height);
  const wanted = [1, 3, 5].map(at => parseInt(colour.slice(at, at + 2), 16)), sum = [0, 0, 0];
  for (let at = 0; at < data.length; at += 4)
    if (data[at + 3] > 128 && wanted.every((value, channel) => Math.abs(data[at + channel] - value) < 4))
      sum[0] += at / 4 % width, sum[1] += Math.floor(at / 4 / width), sum[2]++;
  return [sum[0] / sum[2], sum[1] / sum[2], sum[2]];
}"""


def ink(page, colour):
    return np.array(page.locator("#stage").evaluate(INK, colour), float)


def frame(page):
    return int(page.locator("#scrub").input_value())


def readings(page):
    return page.locator(".lane .reading b").all_text_contents()


def go_to(page, wanted):
    page.locator("#scrub").fill(str(wanted))


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.fixture
def workout(performance, tmp_path):
    """A file with a label for each frame, and its (label, start, end)."""
    points, truth = performance("none", "clap", "none", "squat", "squat", "squat", "squat", "none")
    truth = [truth[0], ("squat", truth[1][1], truth[-1][2])]
    labels = [next((name.title() for name, start, end in truth if start <= at < end), "") for at in range(len(points))]
    header = [f"{joint}_{axis}" for joint in zoo.skeletons.as_layout("coco17").joints for axis in "xy"]
    rows = [[*header, "label"], *([*map(str, pose.ravel()), name] for pose, name in zip(points, labels, strict=True))]
    (tmp_path / "workout.csv").write_text("\n".join(map(",".join, rows)))
    return tmp_path / "workout.csv", truth


@pytest.mark.parametrize("width", [1040, 390])
def test_the_models_label_and_count_follow_the_playhead_beside_the_files(visit, workout, stored, width):
    path, (_, (_, start, end)) = workout
    assert main(["show", str(path), "--model", str(stored), "-o", str(path.with_suffix(".html"))]) == 0
    page = visit(path.with_suffix(".html"), width)
    squats = next(each for each in zoo.timeline(stored, zoo.read(path)) if each.label == "squat")
    assert squats.repetitions == 4 and readings(page) == ["no action", "no label"] and fits(page)

    model, own = page.locator(".lane").all()
    model.locator(".mark[title^=squat]").click()
    assert frame(page) == squats.start_frame and f"{squats.start:.2f} s" in page.locator("#clock").inner_text()
    for done, (_, after) in enumerate(squats.spans):
        for at, count in ((after - 2, done), (after - 1, done + 1)):
            go_to(page, at)
            assert page.locator("#caption").inner_text() == f"squat \N{MULTIPLICATION SIGN} {count}"
    go_to(page, (start + end) // 2)
    assert readings(page)[0].endswith(f" of 4 ({squats.probability:.0%})") and readings(page)[1] == "Squat"
    colours = [
        lane.locator(".now").evaluate("mark => mark.style.getPropertyValue('--colour')") for lane in (model, own)
    ]
    assert colours[0] == colours[1]

    box, track, frames = own.locator(".now").bounding_box(), own.locator(".track").bounding_box(), zoo.read(path).frames
    assert (box["x"] - track["x"], box["width"]) == pytest.approx(
        np.array([start, end - start]) / frames * track["width"], abs=1
    )
    page.locator("#ruler").click(position={"x": track["width"] / 2, "y": 5})
    assert frame(page) == pytest.approx(frames / 2, abs=2)


def test_a_stretch_keeps_the_files_times_and_is_all_that_the_heading_describes(show, workout, stored):
    path, (clap, (_, start, end)) = workout
    clip = zoo.read(path, fps=30)
    clip.points[:, :5] = np.nan
    page = show(clip_page(clip, stored, labels=[(*clap, None), ("squat", start, end, None)], start=start, stop=end))
    heading = page.locator("main > p").inner_text()
    assert heading.startswith(f"{start / 30:.2f} s to {end / 30:.2f} s · {end - start} frames from frame {start}")
    assert heading.endswith("no joint is missing") and frame(page) == start
    go_to(page, (start + end) // 2)
    assert [words[:5] for words in readings(page)] == ["squat", "squat"] and page.locator(".mark").count() == 2


def test_the_figure_is_drawn_upright_and_to_scale_and_its_joints_have_names(show):
    points = np.tile([[100.0, 100], [400, 100], [250, 300]], (3, 1, 1))
    points[1, 0], points[2, 0] = np.nan, (100, 300)
    page = show(clip_page(zoo.Clip(points, zoo.Layout("own", ["right_eye", "left_eye", "tail"]))))
    (left, top, _), (right, level, _) = ink(page, ORANGE), ink(page, BLUE)
    assert left < right and top == pytest.approx(level, abs=1) and not ink(page, RED)[2]
    page.keyboard.press("End")
    assert ink(page, ORANGE)[1] - top == pytest.approx((right - left) * 200 / 300, abs=2)
    page.keyboard.press("ArrowLeft")
    ring = ink(page, RED)
    assert not ink(page, ORANGE)[2] and ring[:2] == pytest.approx((left, top + (right - left) / 3), abs=2)
    page.locator("#stage").hover(position={"x": ring[0], "y": ring[1]})
    assert page.locator("#joint").inner_text() == "right_eye is missing"
    assert page.locator("#missing").inner_text() == "right_eye"


def test_it_plays_by_itself_loops_slows_down_and_turns_while_it_plays(show):
    still = np.repeat(synthetic.clip("none").points[:, :1], 60, axis=1)
    page = show(clip_page(zoo.Clip(still, "kinect20", fps=30)), timed=True)

    def after(seconds):
        page.clock.run_for(round(1000 * seconds))
        return frame(page)

    assert after(1) == pytest.approx(30, abs=2)
    assert after(1.5) == pytest.approx(15, abs=2)
    page.keyboard.press("s")
    assert after(2) == pytest.approx(30, abs=2)

    assert ink(page, ORANGE)[0] < ink(page, BLUE)[0]  # Facing the camera.
    page.mouse.move(200, 300)
    page.mouse.down()
    page.mouse.move(560, 300, steps=3)
    assert after(0.4) == pytest.approx(33, abs=2) and ink(page, ORANGE)[0] > ink(page, BLUE)[0]
    page.mouse.up()

    page.locator("#speed").select_option("4")
    page.locator("#loop").click()
    assert after(1) == 59 and page.locator("#play").inner_text() == "Play"
    page.keyboard.press(" ")
    assert after(0.25) == pytest.approx(30, abs=4)
    page.keyboard.press(" ")
    assert frame(page) == after(1)


def test_each_person_has_a_lane(show, performance, stored):
    points, _ = performance("none", "wave", "none")
    other = np.full_like(points, np.nan)
    other[:10] = points[:10] - 500  # Gone before the stretch starts, but still person 0.
    clip = zoo.Clip([other, points, points + np.array([500, 0])], "coco17")
    page = show(clip_page(clip, stored, labels=[("hello", 20, 40, 2)], start=12))
    assert page.locator(".lane .reading span").all_text_contents() == [
        "Model, person 1",
        "Model, person 2",
        "File, person 2",
    ]


def test_an_hour_is_small_and_any_moment_of_it_can_be_reached(show):
    points = np.resize(synthetic.clip("squat").points, (108_000, 20, 3))
    points = points + np.random.default_rng(0).normal(0, 0.01, points.shape)
    points[50_001:51_000] = np.nan
    made = clip_page(
        zoo.Clip(points, "kinect20", fps=30), labels=[(f"set {i}", 90 * i, 90 * i + 60, None) for i in range(1200)]
    )
    assert len(made.html()) < 3_000_000
    page = show(made, 390)
    assert "One frame in 2 is held" in page.locator("#about").inner_text() and fits(page)
    go_to(page, 107_800)
    page.keyboard.press("]")
    assert frame(page) == 107_820 and readings(page) == ["set 1198"]
    assert page.locator("#clock").inner_text().startswith("59:54.00 of 1:00:00.00") and ink(page, BLUE)[2]
    assert page.locator(".now").bounding_box()["width"] > 24 and page.locator(".mark").count() < 20
    page.keyboard.press("Shift+ArrowLeft")
    page.keyboard.press("[")
    assert frame(page) == 107_730
    go_to(page, 50_500)
    assert page.locator("#missing").inner_text() == "nobody in view" and not ink(page, BLUE)[2]


def test_a_still_pose_has_no_controls(show):
    page = show(clip_page(synthetic.clip("wave", layout="coco17")[20:21]))
    page.keyboard.type(" ]+n")
    assert ink(page, BLUE)[2] and page.locator("#player button:visible").count() == 0


def test_a_folder_opens_on_a_typical_clip_and_with_a_model_on_its_mistakes(visit, tmp_path, stored):
    for name, action, seeds in (("wave", "clap", [0]), ("wave", "wave", range(1, 6)), ("squat", "squat", range(5))):
        (tmp_path / "mine" / name).mkdir(parents=True, exist_ok=True)
        for seed in seeds:
            np.save(tmp_path / f"mine/{name}/{seed}.npy", synthetic.clip(action, layout="coco17", seed=seed).points[0])
    words = ["show", str(tmp_path / "mine"), "-o", str(tmp_path / "mine.html")]
    assert main(words) == 0
    page = visit(tmp_path / "mine.html", 390)
    page.locator(".tiles button", has_text="wave").click()
    expect(page.locator("#about")).to_have_text(re.compile(r"wave/[1-5].npy · wave"))
    page.keyboard.press("p")
    expect(page.locator("#about")).to_have_text("wave/0.npy · wave")  # The clap is the least typical wave.
    assert fits(page)

    assert main([*words, "--model", str(stored)]) == 0
    page = visit(tmp_path / "mine.html")
    assert "gets 1 of 11 clips wrong" in page.inner_text("main") and "wave/0.npy" in page.inner_text("#about")
    assert readings(page)[0].startswith("clap (") and readings(page)[1] == "wave"
    page.locator(".tiles button", has_text="squat").click()
    expect(page.locator("#caption")).to_have_text("squat")
    page.get_by_role("button", name="wave, taken for clap: 1").click()
    expect(page.locator("#caption")).to_have_text("clap")
