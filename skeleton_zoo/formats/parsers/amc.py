"""Acclaim motion files (.amc), as in HDM05 and CMU's database: joint angles for the skeleton in an .asf file."""

import re
from pathlib import Path

import numpy as np

from skeleton_zoo._util.files import PathLike
from skeleton_zoo.formats.parsers.asf import Skeleton, parse_asf
from skeleton_zoo.skeletons import LAYOUTS, Clip, Layout
from skeleton_zoo.skeletons.layout import WORLD_AXES

FPS = 120  # The format states none; HDM05 and most of CMU's recordings have this one.
_ONE_LINE = bytes.maketrans(b"\r\n\t", b"   ")
_LEG, _ARM = "hipjoint femur tibia foot toes", "clavicle humerus radius wrist hand fingers thumb"
_HDM31_BONES = [
    "root",
    *(side + bone for side in "lr" for bone in _LEG.split()),
    *("lowerback", "upperback", "thorax", "lowerneck", "upperneck", "head"),
    *(side + bone for side in "lr" for bone in _ARM.split()),
]


def read_amc(path: PathLike) -> Clip:
    """Joint positions, by forward kinematics over the .asf file in the same folder or the one above."""
    motion = Path(path)
    data = motion.read_bytes()
    skeleton = _skeleton_file(motion)
    return parse_amc(data, parse_asf(skeleton.read_bytes(), str(skeleton)), str(path))


def _skeleton_file(motion: Path) -> Path:
    """HDM_bd.asf serves HDM_bd_walk_001_120.amc, and 01.asf serves 01_02.amc."""
    folder, name = motion.absolute().parent, motion.stem.lower()
    beside, above = (sorted(place.glob("[!.]*.[aA][sS][fF]")) for place in (folder, folder.parent))
    named = [file for file in beside + above if f"{name}_".startswith(f"{file.stem.lower()}_")]
    if named:
        return max(named, key=lambda file: len(file.stem))
    if len(beside) == 1 and not name.startswith("hdm_"):  # In HDM05 it would be another actor's.
        return beside[0]
    wanted = "_".join(motion.stem.split("_")[:2]) if name.startswith("hdm_") else motion.stem
    raise FileNotFoundError(f"{motion} holds only joint angles; put its skeleton, {wanted}.asf, beside it.")


def parse_amc(data: bytes, skeleton: Skeleton, source: str) -> Clip:
    """The clip in the text of an .amc file. Its unit is the skeleton's length divided by the skeleton's length unit."""
    first_frame = re.search(rb"(?:^|[\r\n])[ \t]*(?=\d+[ \t]*[\r\n])", data)
    if not first_frame:
        raise ValueError(f"{source} is cut off or not an AMC file: it has no frames.")
    header, body = data[: first_frame.end()].lower(), data[first_frame.end() :].lower()
    motion = _channels(re.sub(rb"#[^\r\n]*", b"", body) if b"#" in body else body, skeleton, source)
    if b":radians" not in header:
        for name, values in motion.items():
            values *= [np.pi / 180 if channel[0] == "r" else 1 for channel in skeleton.bones[name].channels]
    ends = skeleton.positions(motion)
    names, layout = _layout(skeleton)
    return Clip(np.stack([ends[name] for name in names], axis=1), layout, fps=FPS, source=source)


def _channels(body: bytes, skeleton: Skeleton, source: str) -> dict[str, np.ndarray]:
    """Each bone's (frames, channels) values. All frames have the same words, so each is a row of one table."""
    widths = {name: len(bone.channels) for name, bone in skeleton.bones.items() if bone.channels}
    *frames, last = body.translate(_ONE_LINE).decode("latin-1").split(" root ")[1:] or [""]
    rows = [*frames, f"{last} 0"]  # Each runs from the root's values to the next frame's number.
    words = ["root", *rows[0].split()]
    names = [word for word in words if word in widths]
    if len(rows[-1].split()) < (len(words) - 1 if frames else len(widths) + sum(widths.values())):
        raise ValueError(f"{source} is cut off: it ends inside frame {len(rows)}.")
    label = f"S{max(map(len, skeleton.bones)) + 1}"
    columns = [column for name in names for column in ((f"{name} label", label), (name, float, (widths[name],)))]
    try:
        table = np.loadtxt(rows, [*columns[1:], ("next frame", int)], encoding="latin-1", ndmin=1)
        if len(names) < len(widths) or any(
            (table[f"{name} label"] != name.encode("latin-1")).any() for name in names[1:]
        ):
            raise ValueError
    except ValueError:
        raise ValueError(
            f"{source} is cut off, damaged or for another skeleton: each frame should give every bone's angles."
        ) from None
    return {name: table[name].copy() for name in names}


def _layout(skeleton: Skeleton) -> tuple[list[str], Layout]:
    """The bones in their layout's order. Each stands for the joint at its far end."""
    if skeleton.bones.keys() == set(_HDM31_BONES):
        return _HDM31_BONES, LAYOUTS["hdm31"]
    return list(skeleton.bones), Layout(f"asf{len(skeleton.bones)}", skeleton.bones, skeleton.links, WORLD_AXES)
