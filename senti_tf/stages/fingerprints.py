"""Hashes of what a stage depends on: file contents, and the code that it can reach."""

import ast
import functools
import hashlib
import importlib.metadata
import json
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parent.parent
_LIBRARIES = ("tensorflow", "keras", "gensim", "numpy", "scipy", "pyarrow")


def of_value(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def of_path(path: Path) -> str:
    if path.is_dir():
        return of_value({child.name: of_path(child) for child in path.iterdir()})
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def _source_of(module: str) -> Path | None:
    top, *rest = module.split(".")
    path = _PACKAGE.joinpath(*rest).with_suffix(".py")
    return path if top == _PACKAGE.name and rest and path.is_file() else None


def _imports(source: Path) -> list[str]:
    modules = []
    for node in ast.walk(ast.parse(source.read_bytes())):
        if isinstance(node, ast.Import):
            modules += [name.name for name in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules += [f"{node.module}", *(f"{node.module}.{name.name}" for name in node.names)]
    return modules


@functools.cache
def of_code(module: str) -> dict[str, str]:
    """A hash for each module of ours that `module` imports, however indirectly, and versions."""
    hashes = {name: importlib.metadata.version(name) for name in _LIBRARIES}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in hashes and (source := _source_of(name)):
            hashes[name] = of_path(source)
            waiting += _imports(source)
    return hashes
