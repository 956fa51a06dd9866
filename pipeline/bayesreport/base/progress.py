"""A progress bar on a terminal, for work that turns out to be long."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

_PATIENCE_SECONDS = 1.0


def progress(items: Iterable[T], total: int | None, label: str) -> Iterator[T]:
    remaining = iter(items)
    if sys.stderr and sys.stderr.isatty():
        deadline = time.monotonic() + _PATIENCE_SECONDS
        for done, item in enumerate(remaining, 1):
            yield item
            if time.monotonic() > deadline:
                from tqdm import tqdm

                yield from tqdm(remaining, desc=label, total=total, initial=done, leave=False)
                break
    else:
        yield from remaining
