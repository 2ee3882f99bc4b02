"""MediaPipe 0.10.21 on every frame of some videos, as its guide shows. `video.py` runs this in MediaPipe's environment.

python video_mediapipe.py body|hands FOLDER_FOR_RESULTS VIDEO...
"""

import json
import sys
import time
from pathlib import Path

import cv2
import mediapipe as mp
import numpy as np


def keypoints(part: str, video: str) -> np.ndarray:
    """(frames, rows, joints, 3) of x and y in pixels, and visibility."""
    capture, frames = cv2.VideoCapture(video), []
    with mp.solutions.pose.Pose() if part == "body" else mp.solutions.hands.Hands() as model:
        while (picture := capture.read()[1]) is not None:
            height, width = picture.shape[:2]
            found = model.process(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB))
            rows = [found.pose_landmarks] if part == "body" else found.multi_hand_landmarks or []
            frame = np.full((1, 33, 3) if part == "body" else (2, 21, 3), np.nan, np.float32)
            for row, joints in zip(frame, filter(None, rows), strict=False):
                row[:] = [(joint.x * width, joint.y * height, joint.visibility) for joint in joints.landmark]
            frames.append(frame)
    return np.array(frames)


if __name__ == "__main__":
    part, folder, *videos = sys.argv[1:]
    start = time.perf_counter()
    for video in videos:
        np.save(Path(folder, f"{part}_{Path(video).parent.name}_{Path(video).stem}.npy"), keypoints(part, video))
    print(json.dumps({"seconds": time.perf_counter() - start}))
