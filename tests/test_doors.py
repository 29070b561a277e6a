import ast
import importlib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "desktop_chat"


def dotted(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts)


GROUPS = sorted(dotted(door.parent) for door in PACKAGE.rglob("__init__.pyi"))
IMPORTS = [
    (dotted(file), node.module, alias.name)
    for file in PACKAGE.rglob("*.py")
    for node in ast.walk(ast.parse(file.read_bytes()))
    if isinstance(node, ast.ImportFrom)
    for alias in node.names
]


@pytest.mark.parametrize("group", GROUPS)
def test_the_app_enters_a_group_by_its_door_which_offers_just_what_is_used(group):
    outside = [one for one in IMPORTS if not one[0].startswith(f"{group}.")]
    assert [one for one in outside if one[1].startswith(f"{group}.")] == []
    door = importlib.import_module(group)
    assert {name for _, module, name in outside if module == group} == set(door.__all__)
    assert all(hasattr(door, name) for name in door.__all__)
