"""NTU's .skeleton text, and the choice of people in it."""

import numpy as np
import pytest
from generated_ntu import FIRST_BODY_ID, STANDING, as_frames, person, sample, skeleton_text
from hypothesis import given, settings
from hypothesis import strategies as st

import skeleton_zoo as zoo
from skeleton_zoo.formats.parsers.ntu_skeleton import parse_skeleton

PAIR = sample("S001C001P001R001A050", frames=30)
TEXT = skeleton_text(as_frames(PAIR[:, :3]))
NOISE = np.random.default_rng(0).normal(size=(30, 25, 3))
BESIDE = np.array([2, 0, 4])
GHOSTS = {
    "still": STANDING + BESIDE + 0 * NOISE,
    "jittering more than people move": STANDING + BESIDE + 0.1 * NOISE,
    "wide and drifting": STANDING * (3, 0.3, 1) + BESIDE + np.linspace(0, 0.5, 30)[:, None, None],
    "a glimpse": person(frames=8, at=BESIDE) * 2,
}


def parse(frames, **options):
    return parse_skeleton(skeleton_text(frames, **options).encode(), "it")


def assert_same(points, expected):
    assert points.shape == expected.shape
    np.testing.assert_allclose(points, expected, atol=1e-6)


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        TEXT.replace("\r", ""),
        TEXT.strip(),
        f"\ufeff{TEXT}\r\n\r\n",
        TEXT.replace("\r", " \r"),
        TEXT.replace(" ", "\t"),
    ],
    ids=["windows", "unix", "no last line end", "mark and empty lines", "trailing spaces", "tabs"],
)
def test_read_takes_a_file(tmp_path, text):
    path = tmp_path / "S001C001P001R001A050.skeleton"
    path.write_bytes(text.encode())
    clip = zoo.read(path)
    assert (clip.layout.name, clip.fps) == ("kinect25", 30)
    assert_same(clip.points[np.argsort(clip.points[:, 0, 0, 0])], PAIR[:, :3])


def test_frames_with_no_body_are_missing():
    frames, expected = as_frames(PAIR), PAIR.copy()
    frames[0] = frames[12] = frames[-1] = []
    frames[5] = frames[5][1:]
    frames[7] = [frames[7][0], (frames[7][1][0], np.zeros((25, 3)))]
    expected[:, [0, 12, -1]] = expected[0, 5] = expected[1, 7] = np.nan
    assert_same(parse(frames), expected)


@given(st.lists(st.booleans(), min_size=30, max_size=30))
@settings(max_examples=10)
def test_bodies_are_followed_by_id(swaps):
    assert float(FIRST_BODY_ID) == float(FIRST_BODY_ID + 1)
    assert_same(
        parse([bodies[::-1] if swap else bodies for bodies, swap in zip(as_frames(PAIR), swaps, strict=True)]), PAIR
    )


@pytest.mark.parametrize("people", [1, 2])
@pytest.mark.parametrize("ghosts", [*([name] for name in GHOSTS), list(GHOSTS)], ids=str)
def test_furniture_is_not_a_person(people, ghosts):
    frames = as_frames(PAIR[:people])
    for body_id, name in enumerate(ghosts):
        for bodies, pose in zip(frames, GHOSTS[name], strict=False):
            bodies.insert(0, (body_id, pose))
    assert_same(parse(frames), PAIR[:people])


def test_a_partner_who_only_sways_is_kept_and_a_third_person_is_not():
    swaying = STANDING + BESIDE + 0.01 * np.sin(np.arange(30) / 5)[:, None, None] + 0.002 * NOISE
    assert_same(parse(as_frames([swaying, PAIR[0]])), np.array([PAIR[0], swaying]))
    assert_same(parse(as_frames([swaying, *PAIR])), PAIR)


def test_someone_lying_down_beats_upright_furniture():
    lying = PAIR[0][..., [1, 0, 2]]
    assert_same(parse(as_frames([GHOSTS["still"], lying])), lying[None])


def test_a_person_found_again_under_a_new_id_is_one_person():
    frames = as_frames(PAIR)
    frames[15:] = [[(7, first), second] for (_, first), second in frames[15:]]
    assert_same(parse(frames), PAIR)


def test_a_file_with_nobody_is_an_error(tmp_path):
    (tmp_path / "empty.skeleton").write_text("3\n0\n0\n0\n")
    with pytest.raises(ValueError, match=r"empty\.skeleton has nobody"):
        zoo.read(tmp_path / "empty.skeleton")


def test_a_file_cut_anywhere_is_named():
    text = skeleton_text(as_frames(PAIR[:1, :2])).strip().encode()
    for length in [*range(200), *range(200, len(text), 37), *range(len(text) - 130, len(text))]:
        with pytest.raises(ValueError, match=r"^it is cut off"):
            parse_skeleton(text[:length], "it")


@pytest.mark.parametrize(
    "text",
    ["Hello", "9" * 30, TEXT + TEXT, TEXT.replace("\n25\r", "\n24\r", 1), TEXT.replace("\n-0.", "\nx0.", 1), "1\n-1\n"],
    ids=range(6),
)
def test_other_damage_is_named(text):
    with pytest.raises(ValueError, match=r"^it is cut off"):
        parse_skeleton(text.encode(), "it")


def test_endless_body_ids_are_refused():
    with pytest.raises(ValueError, match="limit of 500 body ids"):
        parse([[(body_id, STANDING)] for body_id in range(501)])
