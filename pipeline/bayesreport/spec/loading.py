"""YAML text to plain data. Every scalar stays the text that was typed; the models of the keys convert it."""

import re
from dataclasses import dataclass, field
from typing import Any, NoReturn

import yaml

from bayesreport.base import limits
from bayesreport.base.errors import InputError, Problem, excerpt

Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)

_TOO_DEEP = f"nesting is deeper than the limit of {limits.SPEC_DEPTH} levels"
_COMMA = (
    "the comma in {0},{1} separates two entries; write {0}.{1} for a decimal, {0}{1} for thousands, "
    "or put a space after the comma"
)
_HASH = "' #' starts a comment, which leaves just {0}; put the text in quotes, or two spaces before #"
_WORDED_KEYS = {"title", "subtitle", "summary", "text", "rationale", "author", "name", "holds", "fails"}
# What escapes turn into between double quotes, as in "\beta", "\Pr" or "\Lambda".
_SWALLOWED_COMMAND = re.compile(r"[\a\b\f\v\x1b\r\x85\u2028\u2029][A-Za-z]")
_MATHS = re.compile(r"\$\$.+?\$\$|\$(?! )[^$]+(?<! )\$(?!\d)", re.DOTALL)
# Tabs and line breaks are meant elsewhere, but in a formula they were "\theta" and "\nu".
_SWALLOWED_IN_MATHS = re.compile(
    r"[\0\x85\u2028\u2029]|\t[a-z]|\n(?:u|eq?|eg|i|ot(?:in)?|abla|[lg]eq|mid|sim|ewline|atural)(?![A-Za-z])"
)


@dataclass
class _Open:
    """A list or mapping whose end has not been read yet."""

    data: Any
    start: Any
    values_before: int
    key: Any = None
    key_lines: dict[str, int] = field(default_factory=dict)
    last: Any = None
    spaced: bool = False
    tight: tuple[Any, Any] | None = None


class _Builder:
    """Builds data from parser events, so that depth and size are known before they can do harm."""

    def __init__(self, name: str, text: str) -> None:
        self.name, self.text = name, text
        self.problems: list[Problem] = []
        self.open = [_Open([], None, 0)]
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.values = 0
        self.aliased = 0

    def note(self, mark: Any, message: str) -> None:
        self.problems.append(Problem(message, position=f"{self.name}:{mark.line + 1}:{mark.column + 1}"))

    def stop(self, mark: Any, message: str) -> NoReturn:
        self.note(mark, message)
        raise InputError(self.problems[-50:])

    def take(self, event: Any) -> None:
        if isinstance(event, yaml.ScalarEvent):
            self.scalar(event)
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(self.open) > limits.SPEC_DEPTH:
                self.stop(event.start_mark, _TOO_DEEP)
            self.open.append(
                _Open({} if isinstance(event, yaml.MappingStartEvent) else [], event, self.values)
            )
        elif isinstance(event, yaml.CollectionEndEvent):
            self.close()
        elif isinstance(event, yaml.AliasEvent):
            self.alias(event)

    def scalar(self, event: Any) -> None:
        parent, value = self.open[-1], event.value
        if event.tag and event.tag.startswith("!") and not event.tag[1:2].isalpha():
            self.note(event.start_mark, "put quotes round text that starts with !, such as '!= 3'")
        if not event.style:
            self.watch_hash(parent, event)
            if parent.start and parent.start.flow_style:
                self.watch_commas(parent, event)
            if value in ("null", "~", "") and (parent.key or isinstance(parent.data, list)):
                if not value and parent.key:
                    self.valueless(parent)
                    return
                value = None
        elif event.style == '"' and _swallowed_a_command(value):
            self.note(event.start_mark, "a backslash between double quotes is an escape; use single quotes")
        if event.anchor:
            self.anchors[event.anchor] = value, 1
        self.add(value, event)

    def watch_hash(self, parent: _Open, event: Any) -> None:
        """`title: Lot #42`. After a number or a keyword, or with a space on both sides, # is a comment."""
        end = event.end_mark.index
        if not event.value or self.text[end : end + 2] != " #":
            return
        holder = parent if parent.key or len(self.open) < 3 else self.open[-2]
        is_worded = holder.key is not None and holder.key.value in _WORDED_KEYS
        is_number = re.fullmatch(r"[-+\d.,%/e]+", event.value)
        numbering = r"[^\s#]| \d\S*[ \t]*(?:\n|$)" if is_worded else r"\d"
        if (is_worded or not is_number) and re.match(numbering, self.text[end + 2 : end + 200]):
            self.note(event.end_mark, _HASH.format(excerpt(event.value)))

    def watch_commas(self, parent: _Open, event: Any) -> None:
        last = parent.last
        if last and event.value:
            gap = event.start_mark.index - last.end_mark.index
            if gap == 1 and last.value[-1:].isdigit() and event.value[0].isdigit():
                parent.tight = last, event
            elif gap > 1:
                parent.spaced = True
        parent.last = event

    def valueless(self, parent: _Open) -> None:
        key, parent.key = parent.key, None
        if parent.tight and parent.tight[1] is key:
            self.note(parent.tight[0].start_mark, _COMMA.format(parent.tight[0].value, key.value))
        elif key.value.lstrip().startswith("{"):
            self.note(key.start_mark, "put quotes round text that holds {{ }}")
        elif re.match(r": +#\S", self.text[key.end_mark.index : key.end_mark.index + 20]):
            self.note(
                key.start_mark, f"{key.value!r} has no value, since # starts a comment; put it in quotes"
            )
        else:
            self.note(
                key.start_mark,
                f"{key.value!r} has no value; give it one or remove it. A colon needs a space after it, "
                "and text with a comma needs quotes between { }",
            )

    def close(self) -> None:
        done = self.open.pop()
        # [0,5, 0,5]: commas both with and without a space mean two different things.
        if isinstance(done.data, list) and done.tight and done.spaced:
            self.note(done.tight[0].start_mark, _COMMA.format(done.tight[0].value, done.tight[1].value))
        if done.start.anchor:
            self.anchors[done.start.anchor] = done.data, self.values - done.values_before + 1
        self.open[-1].last = None
        self.add(done.data, done.start)

    def alias(self, event: Any) -> None:
        if any(holder.start.anchor == event.anchor for holder in self.open[1:]):
            self.stop(event.start_mark, f"the alias *{event.anchor} may not hold itself")
        if event.anchor not in self.anchors:
            self.stop(
                event.start_mark, f"the alias *{event.anchor} has no anchor; quote text that starts with *"
            )
        value, size = self.anchors[event.anchor]
        self.values += size - 1
        self.aliased += size
        if self.aliased > limits.ALIAS_VALUES:
            self.stop(
                event.start_mark, f"alias expansion is past the limit of {limits.ALIAS_VALUES:,} values"
            )
        if _depth(value) + len(self.open) > limits.SPEC_DEPTH + 1:
            self.stop(
                event.start_mark, f"this alias makes nesting pass the limit of {limits.SPEC_DEPTH} levels"
            )
        self.add(value, event)

    def add(self, value: Any, event: Any) -> None:
        self.values += 1
        if self.values > limits.SPEC_VALUES:
            self.stop(event.start_mark, f"the spec is past the limit of {limits.SPEC_VALUES:,} values")
        parent = self.open[-1]
        if isinstance(parent.data, list):
            parent.data.append(value)
        elif parent.key is None:
            if not isinstance(event, yaml.ScalarEvent):
                self.stop(event.start_mark, "a key must be a name; put quotes round text that starts with {{")
            parent.key = event
        else:
            self.assign(parent, value)

    def assign(self, parent: _Open, value: Any) -> None:
        key, parent.key = parent.key, None
        if key.value == "<<" and not key.style:
            for merged in value if isinstance(value, list) else [value]:
                if not isinstance(merged, dict):
                    self.stop(key.start_mark, "<< takes a mapping, or a list of them")
                for name, inherited in merged.items():
                    parent.data.setdefault(name, inherited)
        elif key.value in parent.key_lines:
            first = parent.key_lines[key.value] + 1
            self.note(key.start_mark, f"{key.value!r} is given twice, first on line {first}; keep one")
        else:
            parent.key_lines[key.value] = key.start_mark.line
            parent.data[key.value] = value


def _swallowed_a_command(text: str) -> bool:
    lone_returns = text.replace("\r\n", "\n")
    formulas = _MATHS.findall(text)
    return bool(_SWALLOWED_COMMAND.search(lone_returns)) or any(map(_SWALLOWED_IN_MATHS.search, formulas))


def _depth(value: Any) -> int:
    if not isinstance(value, dict | list):
        return 0
    return 1 + max(map(_depth, value.values() if isinstance(value, dict) else value), default=0)


def _syntax_message(error: yaml.MarkedYAMLError, text: str) -> str:
    lines, mark = text.splitlines(), error.problem_mark
    line = lines[mark.line] if mark and mark.line < len(lines) else ""
    message = f"not valid YAML: {error.problem}"
    if error.context and error.context_mark:
        message += f", {error.context} that starts on line {error.context_mark.line + 1}"
    if "nesting" in message:  # The scanner reads ahead, and may meet its own limit before we meet ours.
        return _TOO_DEEP
    if line.startswith("```"):
        return f"{message}; remove the ``` lines round the spec"
    if "\u00a0" in "".join(lines[max(mark.line - 1, 0) : mark.line + 1] if mark else ()):
        return f"{message}; this line or the last has a no-break space, as pasted text may: retype its spaces"
    if line.lstrip(" ").startswith("\t"):
        return f"{message}; indent with spaces, not tabs"
    if "mapping values" in message:
        return f"{message}; put quotes round text that holds ': ', or check the indentation"
    if "escape" in message or "hexdecimal" in message:
        return f"{message}; put text with a backslash in single quotes"
    if re.search(r"[:\[,] +(?:>=?|!=) *\S", line):
        return f"{message}; put quotes round a comparison, as in '> 80'"
    if "{{" in line:
        return f"{message}; put quotes round text that holds {{{{ }}}}"
    return message


def load(text: str, name: str) -> tuple[Any, list[Problem]]:
    """The data of one YAML document, and the faults that did not stop it from being read."""
    builder = _Builder(name, text)
    try:
        for event in yaml.parse(text, Loader):
            if len(builder.open) == 1 and any(builder.open[0].data) and getattr(event, "value", None) != "":
                if isinstance(event, yaml.NodeEvent):
                    builder.stop(event.start_mark, "a spec is one YAML document; remove the --- above")
                continue
            builder.take(event)
    except yaml.MarkedYAMLError as error:
        builder.stop(error.problem_mark, _syntax_message(error, text))
    except yaml.reader.ReaderError as error:
        before = re.split(yaml.reader.Reader.NON_PRINTABLE, text, maxsplit=1)[0]
        line, column = before.count("\n") + 1, len(before) - before.rfind("\n")
        raise InputError(
            [Problem(f"not valid YAML: {error.reason}", (), f"{name}:{line}:{column}")]
        ) from None
    return next(iter(builder.open[0].data), None), builder.problems[:50]
