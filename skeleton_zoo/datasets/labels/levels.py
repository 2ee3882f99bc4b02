"""What each level of a folder names: a split, a person or a class."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from skeleton_zoo.formats.infer.joint_names import words
from skeleton_zoo.formats.parsers.cells import spelling_key
from skeleton_zoo.skeletons import Clip

Levels = dict[Path, tuple[str, ...]]

_SPLITS = {
    "train": "train|training|trn|tr|entrenamiento|entrainement|entraînement|treino|treinamento|latih|训练集?|学習",
    "test": "test|tests|testing|tst|te|holdout|prueba|pruebas|teste|uji|测试集?|テスト",
    "validation": "val|valid|validate|validation|dev|eval|evaluation|validacion|validación|validasi|验证集?",
}
_AFFIX = "(?:data|dataset|set|split|files|videos|images|clips|poses|x)?"
_PERSON = re.compile(
    r"(person|people|persona|subject|subj|sub|participant|user|signer|actor|player|patient|volunteer)s?(_\w+)?|[psu]_\d+"
)
_CLASS = re.compile(r"(class|label|action|activity|gesture|exercise|sign|a|g)_\d+")
_TAKE = re.compile(r"((take|trial|clip|video|vid|seq|sequence|sample|rep|run|rec|recording|session|e|r|t)_)?[\d_]+")


def split_of(name: str) -> str | None:
    """The split that a name such as `Train`, `test_data` or `yoga-val` stands for."""
    own = [
        split
        for split, spellings in _SPLITS.items()
        if any(re.fullmatch(f"{_AFFIX}({spellings}){_AFFIX}", word) for word in words(name))
    ]
    return own[0] if own else None


def levels_of(root: Path, files: Sequence[Path]) -> tuple[Levels, dict[Path, str]]:
    """The folders above each file, less an archive's wrapper and train/ and test/; and the split of each file.

    A folder of per-frame files counts as a level too, since it may hold the photos of a class.
    """
    levels = {file: file.relative_to(root).parts[: None if file.is_dir() else -1] for file in files}
    levels = {file: tuple(unicodedata.normalize("NFC", name).strip() for name in own) for file, own in levels.items()}
    splits: dict[Path, str] = {}
    for depth in range(max(map(len, levels.values()))):
        names = {file: own[depth] for file, own in levels.items() if len(own) > depth}
        split = {name: split_of(name) for name in set(names.values())}
        deeper = {file for file in names if len(levels[file]) > depth + 1}
        # Among other classes, "train" and "test" may be words of a sign language.
        if _both_sides(set(split.values())) and (all(split.values()) or 2 * len(deeper) > len(names)):
            splits = {file: side for file, name in names.items() if (side := split[name])}
            levels |= {file: levels[file][:depth] + levels[file][depth + 1 :] for file in splits.keys() | deeper}
            break
    else:
        named = {file: side for file in files if (side := split_of(file.name.partition(".")[0]))}
        splits = named if 2 * len(named) > len(files) and _both_sides({*named.values()}) else {}
    while len({own[0] for own in levels.values() if own}) == 1:
        inner = [file for file, own in levels.items() if own[1:] and not (file.is_dir() and _is_take(own[1:]))]
        if 2 * len(inner) <= sum(map(bool, levels.values())):
            break
        levels = {file: own[1:] for file, own in levels.items()}
    return levels, splits


def _both_sides(splits: set[str | None]) -> bool:
    return "train" in splits and bool(splits & {"test", "validation"})


def _is_take(names: tuple[str, ...]) -> bool:
    return len(names) == 1 and _matches(_TAKE, names)


def _matches(pattern: re.Pattern[str], names: Sequence[str]) -> bool:
    return all(pattern.fullmatch("_".join(words(name))) for name in set(names))


def stated_levels(pattern: str, levels: Levels) -> tuple[int, int | None]:
    """The levels of the class and of the subject in an option such as "subject/class"."""
    names = pattern.lower().replace("person", "subject").strip("/").split("/")
    if names.count("class") != 1 or not set(names) <= {"class", "subject", "*"}:
        raise ValueError(f"folders={pattern!r} must name each level as class, subject or *, as in 'subject/class'.")
    if (depth := max(map(len, levels.values()))) < len(names):
        raise ValueError(f"folders={pattern!r} names {len(names)} levels, but there are only {depth}.")
    return names.index("class"), names.index("subject") if "subject" in names else None


def level_of_labels(levels: Levels, labels: Mapping[Path, set[str]]) -> int | None:
    """The level whose folders the files' own labels repeat or encode, a few stale ones aside."""
    for level in range(min(map(len, levels.values()))):
        within: dict[str, Counter[str]] = defaultdict(Counter)
        for file, own in levels.items():
            within[spelling_key(own[level])].update(map(spelling_key, labels[file]))
        named = sum(folder in own for folder, own in within.items())
        encoded = all(3 * max(own.values(), default=0) >= 2 * own.total() for own in within.values())
        people = _matches(_PERSON, list(within))
        if 2 * named >= len(within) or (encoded and not people and (len(within) > 1 or len(*within.values()) == 1)):
            return level
    return None


def person_level(levels: Levels) -> int | None:
    """The level with names such as person1 or s01."""
    named = enumerate(zip(*levels.values(), strict=False))
    return next((level for level, own in named if len(set(own)) > 1 and _matches(_PERSON, own)), None)


def class_and_subject(levels: Levels, clips: Mapping[Path, Clip], known: int | None) -> tuple[int, int | None]:
    """The level of the class, unless that is `known`, and the level of the subject.

    Where the same names recur below several folders, either level could be the class. The names decide if they can,
    and otherwise the clips: those of a class are more alike than those of a person.
    """
    names = [list(map(spelling_key, own)) for own in zip(*levels.values(), strict=False)]
    options = [0]
    for level in range(1, len(names)):
        homes = Counter(name for _, name in set(zip(names[0], names[level], strict=True)))
        if len(homes) > 1 and 2 * sum(homes[name] > 1 for name in names[level]) >= len(levels):
            options.append(level)
    person = person_level(levels)
    rivals = [level for level in options if level != person] or [0]
    rivals = [level for level in rivals if _matches(_CLASS, names[level])] or rivals
    if known is None:
        known = next((level for level in rivals[::-1] if not _matches(_TAKE, names[level])), rivals[0])
        if len(rivals) > 1:
            features = np.array([_features(clips[file]) for file in levels])
            likeness = {level: _likeness(features, names[level]) for level in rivals}
            best = max(likeness, key=likeness.__getitem__)
            known = best if likeness[best] > max(1.5 * likeness[known], 2) else known
    others = [level for level in options if level != known and not _matches(_TAKE, names[level])]
    return known, person if person not in (None, known) else next(iter(others), None)


def described(levels: Levels, label: int, person: int | None) -> str:
    order = ({label: "class", person: "subject"}.get(level, "*") for level in range(max(label, person or 0) + 1))
    deepest = max(levels.values(), key=len)
    return f"Took folders such as {'/'.join(deepest)} for {'/'.join(order)}; folders= (--folders) can say otherwise."


def _features(clip: Clip) -> np.ndarray:
    """The mean pose and how far each joint strays from it, whatever the person's place and size."""
    person = clip.seen.sum(axis=(1, 2)).argmax()
    points = np.ma.masked_invalid(clip.points[person, :: 1 + clip.frames // 32])
    points = points - points.mean(axis=1, keepdims=True)
    points = points / points.std()
    return np.ma.filled(np.ma.concatenate([points.mean(axis=0), 3 * points.std(axis=0)]), np.nan).ravel()


def _likeness(features: np.ndarray, groups: Sequence[str]) -> float:
    """Variance between the groups over that within them (Fisher's F)."""
    known = np.ma.masked_invalid(features)
    values = np.ma.filled(known - known.mean(axis=0), 0)
    _, codes, counts = np.unique(groups, return_inverse=True, return_counts=True)
    np.add.at(sums := np.zeros((len(counts), values.shape[1])), codes, values)
    between = (sums**2 / counts[:, None]).sum()
    within = ((values**2).sum() - between) / max(len(values) - len(counts), 1)
    return float(between / max(len(counts) - 1, 1) / (within + 1e-6))
