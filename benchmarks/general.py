"""How the general model does on a dataset it never saw, and how steady its labels are.

First: skeleton-zoo train pocket_gcn_general_without_kard
"""

import argparse

import numpy as np

import skeleton_zoo as zoo
from skeleton_zoo.models.registry import find_preset

WITHOUT_KARD = "pocket_gcn_general_without_kard"


def flat(clip, degrees=0):
    """As a pinhole camera would see it after the person turns about their own vertical axis."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    centre = np.nanmean(clip.points, axis=(0, 1, 2))
    turned = (clip.points - centre) @ [[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]] + centre
    return clip.replace(points=turned[..., :2] / turned[..., 2:])


def without_legs(clip):
    hidden = [any(part in joint for part in ("knee", "ankle")) for joint in clip.layout.joints]
    return clip.replace(points=np.where(np.array(hidden)[:, None], np.nan, clip.points))


VIEWS = {
    "3-D": lambda clip: clip,
    "2-D, from the sensor": flat,
    "2-D, from 45 degrees": lambda clip: flat(clip, 45),
    "2-D, from the side": lambda clip: flat(clip, 90),
    "2-D, from behind": lambda clip: flat(clip, 180),
    "2-D, legs out of view": lambda clip: flat(without_legs(clip)),
    "3-D at 5 fps": lambda clip: clip.replace(points=clip.points[:, ::6]),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=WITHOUT_KARD, help="its name, or its weights file")
    model = parser.parse_args().model
    preset = find_preset(WITHOUT_KARD)
    [(_, clips)] = preset.load_dataset().splits(preset.protocol)
    plain = zoo.evaluate(model, clips)
    print("| KARD as | accuracy, % | mean over classes, % | same label as in 3-D, % |\n|---|--:|--:|--:|")
    for name, view in VIEWS.items():
        result = zoo.evaluate(model, map(view, clips))
        figures = result.accuracy, result.recall, np.mean(result.predicted == plain.predicted)
        print(f"| {name} | " + " | ".join(f"{100 * figure:.1f}" for figure in figures) + " |")
    print(f"\n{len(clips)} clips of {', '.join(plain.per_class)}.")


if __name__ == "__main__":
    main()
