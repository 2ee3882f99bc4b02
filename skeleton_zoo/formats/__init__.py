"""Users' files as clips: each format's parser gives `Poses`, and `infer` decides what they mean."""

from skeleton_zoo.formats.folders.discovery import pose_files
from skeleton_zoo.formats.reading import read, read_labelled

__all__ = ["pose_files", "read", "read_labelled"]
