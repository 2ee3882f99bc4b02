"""`skeleton-zoo poses`."""

import argparse
from pathlib import Path

from skeleton_zoo._util.files import check_writable
from skeleton_zoo._util.messages import say
from skeleton_zoo.cli.reading import add_video_options
from skeleton_zoo.video.files import is_footage, is_video


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", type=Path, metavar="VIDEO_OR_FOLDER", help="videos, photos or folders")
    parser.add_argument(
        "-o", "--output", type=Path, help="a folder, or a .csv file for one video (default: beside each video)"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace CSV files that exist")
    add_video_options(parser)


def run(arguments: argparse.Namespace) -> int:
    from skeleton_zoo.video.estimator import Settings
    from skeleton_zoo.video.model_files import PoseModelError
    from skeleton_zoo.video.pose_csv import write_pose_csv
    from skeleton_zoo.video.reading import estimate_ahead, read_footage

    settings = Settings.of(arguments.estimator, arguments.people, arguments.pose_rate)
    jobs = {}
    for target, video in _targets(arguments.inputs, arguments.output).items():
        if target.exists() and not arguments.overwrite:
            say(f"Kept {target}, which exists; --overwrite replaces it.")
        else:
            check_writable(target)
            jobs[target] = video
    estimate_ahead(jobs.values(), settings)
    status = 0
    for target, video in jobs.items():
        try:
            write_pose_csv(target, read_footage(video, settings, min_score=0), replace=arguments.overwrite)
            print(f"Wrote {target}.")
        except (PoseModelError, BrokenPipeError):
            raise
        except (ValueError, OSError) as error:
            say(f"skeleton-zoo: {error}")
            status = 2
    return status


def _targets(inputs: list[Path], output: Path | None) -> dict[Path, Path]:
    """Each CSV file to write, and its video. Under `output`, a folder's subfolders stay as they are."""
    found = [(file, file.relative_to(path if path.is_dir() else path.parent)) for path in inputs for file in _in(path)]
    if output and output.suffix and not output.is_dir():
        if output.suffix.lower() != ".csv" or len(found) > 1:
            raise ValueError(f"Cannot write {output}: give a folder, or a .csv file for a single video.")
        return {output: found[0][0]}
    targets: dict[Path, Path] = {}
    for file, relative in found:
        target = (output / relative if output else file).with_suffix(".csv")
        if targets.setdefault(target, file) != file:
            raise ValueError(f"{targets[target]} and {file} would both become {target}; rename one.")
    return targets


def _in(path: Path) -> list[Path]:
    if not path.exists():
        raise FileNotFoundError(f"{path} does not exist.")
    files = [path]
    if path.is_dir():
        files = [file for file in sorted(path.rglob("*")) if file.is_file() and not _is_hidden(file.relative_to(path))]
    filmed = {file.parent for file in files if is_video(file)}  # Photos beside videos are their thumbnails.
    if not (footage := [file for file in files if is_video(file) or (is_footage(file) and file.parent not in filmed)]):
        raise ValueError(f"{path} {'holds no' if path.is_dir() else 'is not a'} video or photo.")
    return footage


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") or part == "__MACOSX" for part in path.parts)
