"""Imports run one way. The source is parsed, so imports inside functions and for types count too."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "skeleton_zoo"
# Each part may import only those before it.
ORDER = [
    *("_util", "backend", "skeletons", "video", "formats", "datasets", "graphs", "blueprint", "constraints"),
    *("layers", "models", "inference", "deploy", "evaluation", "training", "plot", "cli", "__main__"),
]
NEVER_USE_KERAS = ["_util", "skeletons", "video", "formats", "graphs", "blueprint", "evaluation", "plot", "cli"]


def name_of(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")


TREES = {name_of(path): ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")}


def imports(node):
    """The modules named under a node. A notebook's display hook may reach up to the plots, so it is passed over."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        assert not node.level, "Imports are absolute."
        for name in (f"{node.module}.{alias.name}" for alias in node.names):
            if name != "skeleton_zoo.__version__":
                yield name if name in TREES else node.module
    elif getattr(node, "name", None) != "_repr_mimebundle_":
        for child in ast.iter_child_nodes(node):
            yield from imports(child)


def modules_of(part):
    return {name: tree for name, tree in TREES.items() if name.split(".")[1:2] == [part]}


def test_every_part_has_a_place_in_the_order():
    assert {name.split(".")[1] for name in TREES if "." in name} == set(ORDER)


@pytest.mark.parametrize("part", ORDER)
def test_a_part_imports_only_from_those_before_it(part):
    allowed = {name for below in ORDER[: ORDER.index(part) + 1] for name in modules_of(below)}
    allowed |= {"skeleton_zoo"} if part == "cli" else set()  # The public names, which reach everywhere.
    used = [(name, other) for name, tree in modules_of(part).items() for other in imports(tree)]
    assert [(name, other) for name, other in used if other in TREES and other not in allowed] == []


@pytest.mark.parametrize("part", NEVER_USE_KERAS)
def test_parts_that_never_import_keras(part):
    used = {other.partition(".")[0] for tree in modules_of(part).values() for other in imports(tree)}
    assert not used & {"keras", "tensorflow", "jax"}


def test_no_modules_need_each_other_to_be_imported():
    graph = {
        name: {other for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom) for other in imports(node)}
        for name, tree in TREES.items()
    }
    assert set(TopologicalSorter(graph).static_order()) >= TREES.keys()  # A cycle raises, and is named.
