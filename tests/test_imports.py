"""The shape of the package: no import cycles, and no two modules of one name."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter

import pytest
from support import CHECKOUT

FILES = {
    path.relative_to(CHECKOUT).with_suffix("").as_posix().removesuffix("/__init__"): path
    for path in (CHECKOUT / "encyclopedia").rglob("*.py")
}
MODULES = {name.replace("/", "."): path for name, path in FILES.items()}


def imported_by(path):
    """Imports inside functions, and those only for types, count too."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else node.module for name in names)


@pytest.mark.parametrize("depth", [None, 2], ids=["modules", "packages"])
def test_there_is_no_import_cycle(depth):
    def unit(module):
        return ".".join(module.split(".")[:depth])

    graph = {unit(module): set() for module in MODULES}
    for module, path in MODULES.items():
        graph[unit(module)] |= {unit(name) for name in imported_by(path) if name in MODULES}
    order = TopologicalSorter({name: needs - {name} for name, needs in graph.items()})
    names = list(order.static_order())  # raises CycleError, which names the cycle
    assert names.index("encyclopedia.forge") < names.index("encyclopedia.model")


def test_modules_share_a_name_only_as_the_same_thing_for_two_formats():
    homes = defaultdict(set)
    for module in MODULES:
        package, _, name = module.rpartition(".")
        homes[name].add(package)
    # A format's reader and its writer are both called after it.
    assert homes.pop("markdown") == {"encyclopedia.formats", "encyclopedia.writers"}
    shared = {
        name: packages
        for name, packages in homes.items()
        if len(packages) > 1
        and not all(one.startswith("encyclopedia.formats.") for one in packages)
    }
    assert shared == {}
