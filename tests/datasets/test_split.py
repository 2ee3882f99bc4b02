import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import skeleton_zoo as zoo
from skeleton_zoo.datasets import Dataset


def dataset(groups, field):
    """Every group does each of three classes twice."""
    known = ({field: group} if field else {} for group in range(1, groups + 1))
    return Dataset([zoo.Clip(np.ones((2, 17, 2)), "coco17", label=label, **who) for who in known for label in "aabbcc"])


@given(st.integers(2, 20), st.sampled_from(["subject", "recording", None]), st.floats(0.05, 0.9), st.integers(0, 99))
def test_groups_stay_whole_and_the_share_is_as_near_as_they_allow(groups, field, share, seed):
    whole = dataset(groups, field)
    train, test = whole.split(share, seed=seed)
    assert sorted(map(id, [*train, *test])) == sorted(map(id, whole))
    assert set(train.labels()) == {0, 1, 2} and abs(len(test) - share * len(whole)) <= 6
    assert not field or not {getattr(clip, field) for clip in train} & {getattr(clip, field) for clip in test}
    assert list(whole.split(share, seed=seed)[1]) == list(test)


def test_a_class_that_one_person_does_is_never_only_tested():
    clips = [*dataset(3, "subject"), zoo.Clip(np.ones((2, 17, 2)), "coco17", label="d", subject=1)]
    assert all(1 not in {clip.subject for clip in Dataset(clips).split(0.6, seed=seed)[1]} for seed in range(10))


def test_what_cannot_be_split_is_refused():
    with pytest.raises(ValueError, match="too few recordings"):
        dataset(1, "recording").split()
    with pytest.raises(ValueError, match="between 0 and 1"):
        dataset(4, None).split(20)
