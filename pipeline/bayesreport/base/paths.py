"""Dotted paths into nested data. A name may hold dots itself, so the longest name that fits wins."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from bayesreport.base.errors import InputError, KeyPath, did_you_mean

ABSENT: Any = object()


@lru_cache(maxsize=4096)
def _splits(path: str) -> tuple[tuple[str, str | None], ...]:
    """Every way to read `path` as a first name and a rest, longest name first."""
    cuts = [index for index, character in enumerate(path) if character == "."]
    return ((path, None), *((path[:cut], path[cut + 1 :]) for cut in reversed(cuts)))


def _is_list(node: Any) -> bool:
    return isinstance(node, list | tuple) or getattr(node, "ndim", 0) > 0


def child(node: Any, name: Any) -> Any:
    """The value under `name`. One that was left as a function is computed now, and kept."""
    value = node[name]
    if callable(value):
        value = value()
        if isinstance(node, dict):
            node[name] = value
    return value


def find(node: Any, path: str) -> Any:
    """The value at `path`, or ABSENT. Nothing off that path is computed."""
    if type(node) is dict or isinstance(node, Mapping):
        for name, rest in _splits(path):
            if name in node:
                found = child(node, name) if rest is None else find(child(node, name), rest)
                if found is not ABSENT:
                    return found
        return ABSENT
    if node is None:
        return None  # The parts of an undefined value are undefined too.
    name, rest = _splits(path)[-1]
    if _is_list(node) and name.isdecimal() and int(name) < len(node):
        return child(node, int(name)) if rest is None else find(child(node, int(name)), rest)
    return ABSENT


def _neighbours(node: Any, path: str, prefix: str = "") -> Iterator[str]:
    """Valid paths that part from `path` where it stops fitting."""
    if isinstance(node, Mapping):
        names = [str(name) for name in node]
    else:
        names = [str(index) for index in range(len(node))] if _is_list(node) else []
    for name, rest in _splits(path):
        if rest is not None and name in names:
            yield from _neighbours(find(node, name), rest, f"{prefix}{name}.")
            return
    rest = _splits(path)[-1][1]
    for name in names[:2000]:
        yield prefix + name
        if rest and len(names) < 50 and find(node, f"{name}.{rest}") is not ABSENT:
            yield f"{prefix}{name}.{rest}"
    if not names:
        yield prefix.removesuffix(".")


def unknown(tree: Any, path: str) -> InputError:
    return InputError(f"there is no value {path!r}; {did_you_mean(path, _neighbours(tree, path))}")


def look_up(tree: Any, path: str) -> Any:
    found = find(tree, path)
    if found is ABSENT:
        raise unknown(tree, path)
    return found


class Implied(dict[str, Any]):
    """A mapping that was made only because a path led through it. Its dot may be part of a name instead."""


def replaced(tree: Any, path: str, value: Any) -> Any:
    """A copy of `tree` with `value` at `path`. It shares what did not change."""
    name, rest = _splits(path)[-1]
    if isinstance(tree, list):
        if not (name.isdecimal() and int(name) < len(tree)):
            raise InputError(f"{name!r} is no position in a list of {len(tree)}; positions start at 0")
        items = list(tree)
        items[int(name)] = value if rest is None else replaced(tree[int(name)], rest, value)
        return items
    keys = type(tree)(tree) if isinstance(tree, dict) else Implied()
    for split in _splits(path):
        if split[0] in keys:
            name, rest = split
            break
    keys[name] = value if rest is None else replaced(keys.get(name), rest, value)
    return keys


def replaced_at(tree: Any, at: KeyPath, value: Any) -> Any:
    """As `replaced`, for a place that exists."""
    if not at:
        return value
    copy = type(tree)(tree)
    copy[at[0]] = replaced_at(tree[at[0]], at[1:], value)
    return copy


def rejoined(tree: Any, at: KeyPath) -> Iterator[Any]:
    """For each `Implied` mapping on the way to `at`, deepest first, a copy where it is part of the names."""
    try:
        name, inner = at[0], tree[at[0]]
    except (LookupError, TypeError):
        return
    yield from (replaced_at(tree, at[:1], deeper) for deeper in rejoined(inner, at[1:]))
    if isinstance(inner, Implied) and isinstance(tree, dict):
        others = [(key, value) for key, value in tree.items() if key != name]
        yield type(tree)([*others, *((f"{name}.{key}", value) for key, value in inner.items())])


def leaves(tree: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The path and value of every single value in plain data."""
    if isinstance(tree, dict | list | tuple):
        for name, value in tree.items() if isinstance(tree, dict) else enumerate(tree):
            yield from leaves(value, f"{prefix}{name}.")
    else:
        yield prefix.removesuffix("."), tree
