"""What tells apart functions whose files are the same: which one it is, and the values it holds."""

import contextlib
import dis
import functools
import hashlib
import inspect
import pickle
import secrets
import types
from collections.abc import Collection, Iterator
from typing import Any


def digest(function: Any, own_modules: Collection[str]) -> str:
    """A hash of a function's loaded code, bound arguments, closure and the globals that it reads.

    Functions and classes that these lead to count in the same way if they are in `own_modules`,
    and by name if not.
    """
    hashed, waiting = hashlib.sha256(), [function]
    seen: dict[int, tuple[int, Any]] = {}  # holds each value, so that no other can take its id
    parts: list[Any]
    while waiting:
        value = waiting.pop()
        if id(value) in seen:
            label, parts = f"as value {seen[id(value)][0]}", []
        else:
            label, parts = _taken_apart(value, own_modules)
        if parts:
            seen[id(value)] = len(seen), value
        hashed.update(ascii((label, len(parts))).encode())
        waiting += parts
    return hashed.hexdigest()[:16]


def _taken_apart(value: Any, own_modules: Collection[str]) -> tuple[str, list[Any]]:
    """What a value is, and the values inside it."""
    match value:
        case None | int() | float() | str() | bytes():
            return repr(value), []
        case list() | tuple():
            return "sequence", list(value)
        case set() | frozenset():
            return "set", sorted(value, key=repr)
        case dict():
            return "dict", list(value.items())
        case types.ModuleType():
            return value.__name__, []
        case types.CodeType():
            return value.co_code.hex(), [*value.co_names, *value.co_consts]
        case types.MethodType():
            return "method", [value.__func__, value.__self__]
        case functools.partial():
            return "partial", [value.func, *value.args, value.keywords]
        case type() | types.FunctionType():
            parts = _definition(value) if value.__module__ in own_modules else []
            return f"{value.__module__}.{value.__qualname__}", parts
        case _ if type(value).__module__ in own_modules:
            return "object", [type(value), value.__getstate__()]
    try:
        return hashlib.sha256(pickle.dumps(value)).hexdigest(), []
    except Exception:  # It cannot be compared with last time's, so the stage always runs.
        return secrets.token_hex(8), []


def _definition(value: Any) -> list[Any]:
    if isinstance(value, type):
        return [*value.__bases__, *filter(inspect.isfunction, vars(value).values())]
    if hasattr(value, "__wrapped__") and value.__globals__.get("__name__") != value.__module__:
        return [value.__wrapped__]  # a decorator from elsewhere has taken the function's name
    read = {name: value.__globals__.get(name) for name in _global_names(value.__code__)}
    closure = []
    for cell in value.__closure__ or ():
        with contextlib.suppress(ValueError):  # a variable that has no value yet
            closure.append(cell.cell_contents)
    return [value.__code__, value.__defaults__, value.__kwdefaults__, closure, read]


def _global_names(code: types.CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for inner in filter(inspect.iscode, code.co_consts):
        yield from _global_names(inner)
