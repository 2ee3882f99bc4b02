"""Ships the top-level `pretrained/` folder inside the package. The metadata is in pyproject.toml."""

from setuptools import find_namespace_packages, setup

setup(
    packages=[
        *find_namespace_packages(include=["skeleton_zoo*"], exclude=["*.__pycache__"]),
        "skeleton_zoo.pretrained",
    ],
    package_dir={"skeleton_zoo.pretrained": "pretrained"},
    package_data={
        "skeleton_zoo": ["py.typed"],
        "skeleton_zoo.plot.assets": ["*"],
        "skeleton_zoo.pretrained": ["*.npz", "*.json", "*.md", "*.tflite"],
    },
)
