"""A progress bar on a terminal, for work that turns out to be long."""

import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

_PATIENCE_SECONDS = 1.0


def _is_watched() -> bool:
    return bool(sys.stderr and sys.stderr.isatty())


@contextmanager
def ticking(label: str) -> Iterator[None]:
    """The time that the block has taken, once that is long: for work whose steps cannot be counted."""
    done = threading.Event()

    def tick() -> None:
        if not done.wait(2 * _PATIENCE_SECONDS):
            from tqdm import tqdm

            with tqdm(desc=label, bar_format="{desc}: {n} s", initial=2, leave=False) as clock:
                while not done.wait(1):
                    clock.update()

    clock = threading.Thread(target=tick if _is_watched() else None, daemon=True)
    clock.start()
    try:
        yield
    finally:
        done.set()
        clock.join()


def progress(items: Iterable[T], total: int | None, label: str) -> Iterator[T]:
    remaining = iter(items)
    if _is_watched():
        deadline = time.monotonic() + _PATIENCE_SECONDS
        for done, item in enumerate(remaining, 1):
            yield item
            if time.monotonic() > deadline:
                from tqdm import tqdm

                yield from tqdm(remaining, desc=label, total=total, initial=done, leave=False)
                break
    else:
        yield from remaining
