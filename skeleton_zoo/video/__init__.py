"""Pictures in, keypoints out: frames from files and cameras, the pose estimator, and drawing.

Nothing is imported here, so that pose files are read without PyAV or Pillow.
"""
