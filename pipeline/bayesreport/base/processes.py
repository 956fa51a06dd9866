"""A second Python process that calls our functions.

It is a fresh interpreter, so it never imports the caller's script: that makes it safe in a notebook, in a
script with no main guard, and where there is no fork. It ends when its input closes, whatever ended us.
"""

import gc
import json
import os
import pickle
import queue
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO, Any, TypeVar

from bayesreport.base.errors import ReportError

T = TypeVar("T")


class WorkerDied(ReportError):
    """The process ended before it answered."""


class Worker:
    def __init__(self, warm_ups: Sequence[Callable[[], object]]) -> None:
        # Its temporary files go in a folder of ours, so that it can be killed at any moment.
        self._scratch = tempfile.TemporaryDirectory(prefix="bayesreport-", ignore_cleanup_errors=True)
        self._process = subprocess.Popen(
            # It searches our own import path, and with -P nothing else, such as the current folder.
            [sys.executable, "-P", "-c", _START, json.dumps(sys.path, default=str), self._scratch.name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "TMPDIR": self._scratch.name, "TQDM_DISABLE": "1"},
        )
        self._in_call = False
        self._send(warm_ups)

    @property
    def ready(self) -> bool:
        return not self._in_call and self._process.poll() is None

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        self.start(function, *arguments)
        answer: T = self.answer()
        return answer

    def start(
        self, function: Callable[..., Any], *arguments: Any, stream: Iterable[Any] | None = None
    ) -> None:
        """Begin a call. A `stream` becomes its last argument, and is sent item by item while it runs."""
        self._in_call = True
        self._send((function, arguments, stream is not None))
        if stream is not None:
            for item in stream:
                self._send(item)
            self._send(None)

    def answer(self) -> Any:
        assert self._process.stdout
        try:
            result, error = pickle.load(self._process.stdout)
        except (EOFError, pickle.UnpicklingError):
            self.kill()
            raise WorkerDied(f"the worker process died (status {self._process.wait()})") from None
        self._in_call = False
        if error:
            raise error
        return result

    def _send(self, message: Any) -> None:
        assert self._process.stdin
        with suppress(OSError):  # If it has died, `answer` says so.
            # Pickled twice, so that the reading thread imports nothing.
            pickle.dump(pickle.dumps(message), self._process.stdin)
            self._process.stdin.flush()

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self._process:
            pass  # Leaving the block closes the pipes and waits for the process.
        self._scratch.cleanup()


class WorkerPool:
    """Warm workers, each lent to one thread at a time. One that dies or is left in a call is replaced."""

    def __init__(self, warm_ups: Sequence[Callable[[], object]]) -> None:
        self._warm_ups = warm_ups
        self._idle: list[Worker] = []
        self._lent: set[Worker] = set()
        self._lock = threading.Lock()
        if warm_ups:
            self._idle.append(Worker(warm_ups))

    @contextmanager
    def borrow(self) -> Iterator[Worker]:
        with self._lock:
            while self._idle and not self._idle[-1].ready:
                self._idle.pop().close()
            worker = self._idle.pop() if self._idle else Worker(self._warm_ups)
            self._lent.add(worker)
        try:
            yield worker
        finally:
            with self._lock:
                self._lent.remove(worker)
                self._idle.append(worker)

    def interrupt(self) -> None:
        with self._lock:
            for worker in self._lent:
                worker.kill()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()


_START = """
import json, sys
sys.path[:] = json.loads(sys.argv[1])
from bayesreport.base.processes import serve
serve(sys.argv[2])
"""


def tune_process() -> None:
    """Settings for processes of our own, never a caller's."""
    gc.set_threshold(200_000, 2, 2)  # Imports and layout make many objects and little garbage.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads would spin on the worker's core.


def serve(scratch: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides when to stop.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a plugin prints must not reach the pipe.
    requests = os.fdopen(os.dup(0), "rb")
    # On Windows, loading a DLL can hang while another thread waits on standard input.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox, scratch), daemon=True).start()
    messages: Iterator[Any] = map(pickle.loads, iter(inbox.get, None))
    tune_process()
    for warm_up in next(messages):
        with suppress(ReportError):  # The call that needs it meets the same error, and reports it.
            warm_up()
    gc.freeze()
    for count, (function, arguments, streamed) in enumerate(messages):
        stream = iter(lambda: next(messages), None)
        try:
            answer: Any = function(*arguments, *([stream] if streamed else [])), None
        except ReportError as error:
            answer = None, error
        if streamed:
            list(stream)
        pickle.dump(answer, answers)
        answers.flush()
        gc.collect()  # A laid-out document is one large cycle.
        if count == 0:
            gc.freeze()  # What is left now is mostly modules, which need not be searched again.


def _listen(pipe: IO[bytes], inbox: queue.SimpleQueue[bytes], scratch: str) -> None:
    """Read ahead, so that the parent never waits on a full pipe, and leave as soon as the parent has."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            inbox.put(pickle.load(pipe))
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)
