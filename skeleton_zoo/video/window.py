"""A window that shows a live picture."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from skeleton_zoo.skeletons.layout import Layout
from skeleton_zoo.video.drawing import draw


class Window:
    """It is `closed` once the user closes it, or presses Q or Escape. People expect a camera `mirrored`."""

    def __init__(self, title: str, layout: Layout) -> None:
        try:
            import tkinter
        except ImportError:
            raise OSError("The window needs Python's tkinter, such as the package python3-tk.") from None
        try:
            self._root = tkinter.Tk()
        except tkinter.TclError as error:
            raise OSError(f"Cannot open a window ({error}); leave --show out.") from None
        self.closed, self._layout = False, layout
        self._root.title(title)
        self._root.resizable(False, False)
        self._root.protocol("WM_DELETE_WINDOW", self._close)
        for key in ("q", "Q", "<Escape>"):
            self._root.bind(key, self._close)
        self._view = tkinter.Label(self._root, borderwidth=0)
        self._view.pack()
        self._photo: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._photo = None
        self._root.destroy()

    def _close(self, *_: object) -> None:
        self.closed = True

    def show(
        self, picture: np.ndarray, points: np.ndarray, captions: Mapping[int | None, str], *, mirrored: bool
    ) -> None:
        from PIL import ImageTk

        step = 1 + int(picture.shape[0] // self._root.winfo_screenheight())
        pixels, points = picture.view(np.uint32)[::step, :: -step if mirrored else step], points / step
        if mirrored:
            points[..., 0] = pixels.shape[1] - 1 - points[..., 0]
        image = draw(pixels, points, self._layout, captions)
        if self._photo is None:
            self._photo = ImageTk.PhotoImage(image, master=self._root)
            self._view.configure(image=self._photo)
        else:
            self._photo.paste(image)
        self._root.update()
