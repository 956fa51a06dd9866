"""A plugin's values as plain data: all computed, with nothing in them that JSON cannot hold."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

from bayesreport.base.paths import child
from bayesreport.text.messages import Text
from bayesreport.text.numbers import Value


def plain(node: Any, path: str = "") -> Any:
    """`node` as dicts, lists, numbers, text, booleans and None. TypeError names what is none of these."""
    kind = type(node)
    if kind is float:
        if node != node:
            raise TypeError(f"the value {path!r} is NaN; an undefined value must be None")
        return node
    if node is None or kind is int or kind is str or kind is bool:
        return node
    if kind is list or kind is tuple:
        return [item if type(item) is float and item == item else plain(item, path) for item in node]
    if kind is dict or isinstance(node, Mapping):
        return {str(name): plain(child(node, name), f"{path}.{name}" if path else name) for name in node}
    if isinstance(node, Value):
        return plain(node.raw, path)
    if isinstance(node, Text):
        return str(node)
    if hasattr(node, "tolist"):
        return plain(node.tolist(), path)
    if isinstance(node, list | tuple):
        return plain(list(node), path)
    if isinstance(node, Real):
        return int(node) if isinstance(node, Integral) else plain(float(node), path)
    raise TypeError(f"the value {path!r} is a {kind.__name__}, which JSON cannot hold")
