"""Makes video.jpg, the README's picture: frames of `skeleton-zoo predict VIDEO -o labelled.mp4`, side by side.

    python docs/images/make_video_picture.py pose_squats.mp4

The video is pose-detection/test_data/pose_squats.mp4 of tensorflow/tfjs-models (Google, Apache-2.0). Only its first
two squats are used, which is short enough to get one label and not a timeline.
"""

import sys
import tempfile
from itertools import islice
from pathlib import Path

import av
from PIL import Image

from skeleton_zoo.cli import main

FRAMES, BOX, SIZE, GAP = (2, 10, 22, 34, 46), (30, 20, 690, 1050), (256, 400), 6

with tempfile.TemporaryDirectory() as scratch:
    with av.open(sys.argv[1]) as whole, av.open(f"{scratch}/squats.mp4", "w") as start:
        stream = start.add_stream("libx264", 5)
        stream.width, stream.height = 720, 1280
        for frame in islice(whole.decode(video=0), 47):
            start.mux(stream.encode(av.VideoFrame.from_image(frame.to_image())))
        start.mux(stream.encode())
    main(["predict", f"{scratch}/squats.mp4", "-o", f"{scratch}/labelled.mp4"])
    with av.open(f"{scratch}/labelled.mp4") as video:
        stills = [frame.to_image() for number, frame in enumerate(video.decode(video=0)) if number in FRAMES]
strip = Image.new("RGB", (len(stills) * (SIZE[0] + GAP) - GAP, SIZE[1]), "white")
for place, still in enumerate(stills):
    strip.paste(still.resize(SIZE, Image.Resampling.LANCZOS, BOX), (place * (SIZE[0] + GAP), 0))
strip.save(Path(__file__).with_name("video.jpg"), quality=82, optimize=True)
