"""A user's own folder of recordings as a dataset."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import Any

from skeleton_zoo._util.files import PathLike
from skeleton_zoo._util.messages import Notes, Tell, listed, say, unknown_name
from skeleton_zoo.datasets.dataset import Dataset, Entry, Protocol
from skeleton_zoo.datasets.labels import annotations, stills
from skeleton_zoo.datasets.labels.spans import LabelledRecording
from skeleton_zoo.datasets.recordings import labelled_recordings
from skeleton_zoo.skeletons import Clip
from skeleton_zoo.skeletons.spec import IDLE_NAMES

SHORTEST_RUN = 3
_RUNS_NAMED = 5  # Files are all named, however many.
_MOST_RESTS = 2000  # Hours of waiting for a fall teach no more than this.

Cut = tuple[LabelledRecording, Clip]


def from_folder(
    path: PathLike,
    *,
    subject: str | None = None,
    rows: str | None = None,
    folders: str | None = None,
    skip_bad: bool = False,
    **reading: Any,
) -> Dataset:
    """The labelled clips of a folder, a zip of one, or a single table or array of many clips.

    The labels are those of annotations.csv, of the class folders, or in the files. `subject` is a regular expression
    on file names, whose first group or whole match is the person. `rows` says whether a class's rows are "stills",
    "windows" of a long movement or whole "clips", and `folders` what each level names, as in "subject/class"; both
    are otherwise told from the data. With `skip_bad`, files that cannot be read are only named. The other options
    are those of `read`; what the files hold is decided once for the folder.
    """
    if rows not in (None, *stills.ROWS):
        raise unknown_name("kind of rows", rows, stills.ROWS)
    left_out = Notes()

    def tell(message: str) -> None:
        is_loss = message.startswith(("Left out", "Passed over", "Found no", "There is no"))
        (left_out.tell if is_loss else say)(message)

    recordings = labelled_recordings(path, subject=subject, folders=folders, skip_bad=skip_bad, tell=tell, **reading)
    cuts = _cuts(recordings, rows, tell)
    if not cuts:
        raise ValueError(f"{path} has no labelled clip with anybody in it.")
    entries = [Entry(str(clip.label), clip.subject, clip.recording, {"split": own.split}) for own, clip in cuts]
    name = Path(path).resolve().name if Path(path).is_dir() else Path(path).name.partition(".")[0]
    clips, protocols = [clip for _, clip in cuts], _protocols(entries)
    return Dataset(clips, name=name, entries=entries, protocols=protocols, left_out=left_out)


def _cuts(recordings: list[LabelledRecording], rows: str | None, tell: Tell) -> list[Cut]:
    runs = [(recording, span) for recording in recordings for span in recording.spans]
    if unlabelled := [own.name + own.place(span) for own, span in runs if not span.label]:
        tell(f"Left out runs with no label: {listed(unlabelled, _RUNS_NAMED)}.")
    if not (runs := [run for run in runs if run[1].label]):
        return []
    annotated = recordings[0].annotated
    kind = rows or ("clips" if annotated else stills.what_rows_are(runs))
    if annotated:
        runs += _rests(recordings)
    if kind == "clips":
        cuts = list(_whole_runs(runs, tell))
    else:
        cuts = list((stills.stills_of if kind == "stills" else stills.windows_of)(runs))
        what = "still poses" if kind == "stills" else "windows of a moving body"
        if not rows and len(recordings) < len(cuts):
            others = " or ".join(other for other in stills.ROWS if other != kind)
            say(f"Took the rows for {len(cuts):,} {what}; rows= (--rows) can make them {others}.")
    used = {recording.path for recording, _ in cuts}
    if unused := list(dict.fromkeys(own.name for own in recordings if own.path not in used)):
        tell(f"Left out, with no usable run: {listed(unused, len(unused))}.")
    if lost := sorted({span.label for _, span in runs} - {clip.label for _, clip in cuts} - set(IDLE_NAMES)):
        tell(f"Found no usable clip of {listed(lost, len(lost))}.")
    return cuts


def _whole_runs(runs: list[stills.Run], tell: Tell) -> Iterator[Cut]:
    left_out: dict[str, list[str]] = defaultdict(list)
    for recording, span in runs:
        clip = recording.cut(span)
        if clip.frames < min(SHORTEST_RUN, recording.clip.frames):
            left_out[f"under {SHORTEST_RUN} frames"].append(recording.name + recording.place(span))
        elif not clip.seen.any():
            left_out["nobody in them"].append(recording.name + recording.place(span))
        else:
            yield recording, clip
    for cause, names in left_out.items():
        tell(f"Left out runs with {cause}: {listed(names, _RUNS_NAMED)}.")


def _rests(recordings: list[LabelledRecording]) -> list[stills.Run]:
    """The rest of each annotated recording, as clips of the idle class that are as long as a typical action."""
    spans = [span for recording in recordings for span in recording.spans]
    idle = next((span.label for span in spans if span.label.lower() in IDLE_NAMES), IDLE_NAMES[0])
    actions = [span for span in spans if span.label != idle] or spans
    length = max(round(median(span.end_frame - span.start_frame for span in actions)), 2 * SHORTEST_RUN)
    rests = [(own, span) for own in recordings for span in annotations.rests(own, idle, length)]
    step = 1 + len(rests) // _MOST_RESTS
    rests = [(own, span) for own, span in rests[::step] if own.cut(span).seen.any()]
    if rests:
        some = f", one in every {step}" * (step > 1)
        say(f"What lies between the annotations gave {len(rests):,} clips of {idle!r}{some}.")
    return rests


def _protocols(entries: list[Entry]) -> dict[str, Protocol]:
    """A protocol for test/ and one for val/, which is the test if it stands alone. Clips in neither train."""
    counts = Counter(entry.tags["split"] or "train" for entry in entries)

    def tested_on(side: str) -> Protocol:
        def among(own: Sequence[Entry], split: str) -> list[int]:
            return [index for index, entry in enumerate(own) if (entry.tags["split"] or "train") == split]

        return lambda own: [(among(own, "train"), among(own, side))]

    sides = [side for side in ("test", "validation") if counts[side] and counts["train"]]
    if sides:
        say(f"The data has its own split: {', '.join(f'{counts[side]:,} {side}' for side in ['train', *sides])} clips.")
    return {name: tested_on(side) for name, side in zip(("test", "validation"), sides, strict=False)}
