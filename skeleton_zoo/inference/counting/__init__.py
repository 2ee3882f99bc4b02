"""Counting the repetitions of any movement, with no model.

A repetition leaves a pose and comes back to it (`loops`), and is like those around it (`sets`).
"""

from skeleton_zoo.inference.counting.running import RunningCount
from skeleton_zoo.inference.counting.whole import Repetitions, Spans, count, spans_in

__all__ = ["Repetitions", "RunningCount", "Spans", "count", "spans_in"]
