"""Hashes of what a stage depends on: file contents, and the code that it can reach."""

import ast
import functools
import hashlib
import importlib.metadata
import importlib.util
import inspect
import json
import secrets
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from senti_tf.stages import function_contents

_LIBRARIES = ("tensorflow", "keras", "gensim", "numpy", "scipy", "pyarrow")
_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
_sources: dict[Path, tuple[object, bytes]] = {}  # by file: which load of it, and its contents


def of_value(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def of_path(path: Path, of_file: Callable[[Path], str] | None = None) -> str:
    """Of a file or a whole folder. `of_file` can stand in for reading a file again."""
    if path.is_dir():
        return of_value({child.name: of_path(child, of_file) for child in path.iterdir()})
    if of_file:
        return of_file(path)
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def of_code(functions: Sequence[Callable[..., Any]]) -> dict[str, str]:
    """A hash for the functions, and for each module that they are in or import, however indirectly.

    Installed libraries are not followed; the versions of the main ones stand for them.
    """
    _note_loaded_package()
    hashes: dict[str, str] = {}
    waiting = [_home_of(function) for function in functions]
    own_packages = {"senti_tf", *(module.partition(".")[0] for module, _ in waiting)}
    while waiting:
        module, file = waiting.pop()
        if module in hashes:
            continue
        if not file.is_file():
            # Code typed at a prompt or in a notebook cannot be compared, so it always runs.
            hashes[module] = secrets.token_hex(8)
            continue
        source = _source_as_loaded(module, file)
        hashes[module] = hashlib.sha256(source).hexdigest()[:16]
        package = module if file.stem == "__init__" else module.rpartition(".")[0]
        for name in _imports(source, package):
            if name not in hashes and (found := _file_of(name, own_packages)):
                waiting.append((name, found))
    outside = {"__main__", *(name for name in hashes if not _is_in_package(name))}
    contents = sorted(function_contents.digest(function, outside) for function in functions)
    return hashes | _library_versions() | {"of the function itself": of_value(contents)}


def _is_in_package(module: str) -> bool:
    return module.partition(".")[0] == "senti_tf"


def _note_loaded_package() -> None:
    """Reads later stages' code now, so that an edit during the run is not taken for what ran."""
    for module in filter(_is_in_package, list(sys.modules)):
        if (file := Path(getattr(sys.modules[module], "__file__", None) or "")).is_file():
            _source_as_loaded(module, file)


@functools.cache
def _library_versions() -> dict[str, str]:
    return {name: importlib.metadata.version(name) for name in _LIBRARIES}


def _home_of(function: Any) -> tuple[str, Path]:
    """The name and file of the module that defines a function, a class or a callable object."""
    while isinstance(function, functools.partial):
        function = function.func
    function = inspect.unwrap(function)
    names = getattr(function, "__globals__", None) or vars(sys.modules[function.__module__])
    spec = names.get("__spec__")  # under `python -m`, only this has the module's real name
    return spec.name if spec else names.get("__name__", ""), Path(names.get("__file__") or "")


def _source_as_loaded(module: str, file: Path) -> bytes:
    """An edit made while Python runs counts only once the module is loaded again."""
    loaded = sys.modules.get(module)
    load = (
        getattr(loaded, "__spec__", None) or loaded
    )  # each reload makes a spec; a script has none
    if load is None or file not in _sources or _sources[file][0] is not load:
        _sources[file] = load, file.read_bytes()
    return _sources[file][1]


@functools.cache
def _imports(source: bytes, package: str) -> list[str]:
    """Every name that may be a module which `source` imports."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            parent = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            names += [parent, *(f"{parent}.{alias.name}" for alias in node.names)]
    return names


def _file_of(module: str, own_packages: set[str]) -> Path | None:
    """Found without importing anything. None for the standard library and installed ones."""
    top, *rest = module.split(".")
    if top in {*sys.stdlib_module_names, *_LIBRARIES, "__main__"}:
        return None
    if not (spec := importlib.util.find_spec(top)):
        return None
    files = [Path(spec.origin)] if spec.origin and not rest else []
    for folder in spec.submodule_search_locations or ():
        path = Path(folder, *rest)
        files += [path / "__init__.py", path.with_suffix(".py")]
    file = next((file for file in files if file.suffix == ".py" and file.is_file()), None)
    is_library = file and top not in own_packages and _LIBRARY_FOLDERS.intersection(file.parts)
    return None if is_library else file
