"""What the package tells people while it works. All of it goes to standard error."""

import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

Tell = Callable[[str], None]


def say(message: str) -> None:
    """Print one line of news that is not a result."""
    if sys.stderr:  # A windowed program has none.
        print(message, file=sys.stderr, flush=True)


class Notes(list[str]):
    """Sentences that are said at once, and also kept."""

    def tell(self, message: str) -> None:
        say(message)
        self.append(message)


def progress(items: Iterable[Any] | None, description: str, *, total: int | None = None, unit: str = "it") -> Any:
    """A progress bar that appears only once the work has taken a second."""
    from tqdm import tqdm

    interval = 0.1 if sys.stderr and sys.stderr.isatty() else 5.0  # Keeps log files short.
    return tqdm(
        items, description, total=total, unit=unit, delay=1.0, leave=False, mininterval=interval, disable=not sys.stderr
    )


def listed(items: Sequence[object], most: int = 20) -> str:
    """Names for a message: the first few, and a count of the rest."""
    rest = f" and {len(items) - most} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + rest


def unknown_name(kind: str, name: object, known: Iterable[str]) -> ValueError:
    """The error for a misspelt name, suggesting the nearest known one."""
    import difflib

    names = list(known)
    nearest = difflib.get_close_matches(str(name).lower(), names, n=1, cutoff=0.5)
    if nearest:
        return ValueError(f"There is no {kind} called {name!r}; did you mean {nearest[0]!r}?")
    return ValueError(f"There is no {kind} called {name!r}; choose from {listed(names, 12)}.")


def not_a_clip(value: object) -> ValueError:
    return ValueError(f"Expected a Clip, not {type(value).__name__}; make one with read(path) or Clip(points, layout).")
