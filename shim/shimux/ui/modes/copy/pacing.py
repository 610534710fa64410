"""Running a copy command in slices, between which the server does its other work.

A search or a copy may cross the whole history from deep inside plain functions. So a command runs on a thread, which
serves only to keep its place: the loop waits while that thread runs, and the thread waits while the loop runs. It
gives way only in `pause`, and whatever touches the server goes back to the loop through `on_loop`.
"""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from contextlib import suppress
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_SLICE_SECONDS = 0.005
_current = threading.local()


class _Abandoned(Exception):
    pass


class _Job:
    def __init__(self, work: Callable[[], object]) -> None:
        self.outcome: Future[object] = Future()
        self.outcome.set_running_or_notify_cancel()
        self.abandoned = False
        self._work = work
        self._thread: threading.Thread | None = None
        self._its_turn, self._loops_turn = threading.Semaphore(0), threading.Semaphore(0)
        self._errand: Callable[[], None] | None = None
        self._slice_ends = 0.0

    def advance(self) -> None:
        """Runs one slice."""
        if self._thread is None:
            self._thread = threading.Thread(target=self._run, daemon=True)
            self._thread.start()
        while True:
            self._its_turn.release()
            self._loops_turn.acquire()
            errand, self._errand = self._errand, None
            if errand is None:
                return
            errand()

    def pause(self, now: bool = False) -> None:
        if now or time.thread_time() > self._slice_ends:
            self._give_way()
            self._slice_ends = time.thread_time() + _SLICE_SECONDS
        if self.abandoned:
            raise _Abandoned

    def have_loop_run(self, function: Callable[[], T]) -> T:
        answer: Future[T] = Future()
        self._errand = partial(_settle, answer, function)
        self._give_way()
        return answer.result()

    def _give_way(self) -> None:
        self._loops_turn.release()
        self._its_turn.acquire()

    def _run(self) -> None:
        self._its_turn.acquire()
        _current.job, self._slice_ends = self, time.thread_time() + _SLICE_SECONDS
        _settle(self.outcome, self._attempt)
        self._loops_turn.release()

    def _attempt(self) -> None:
        with suppress(_Abandoned):
            self.pause()
            self._work()


def _settle(future: Future[T], function: Callable[[], T]) -> None:
    try:
        future.set_result(function())
    except Exception as error:
        future.set_exception(error)


def pause(*, now: bool = False) -> None:
    """Lets the server have a turn, `now` or if the command has had its slice. Outside a command it does nothing."""
    if job := getattr(_current, "job", None):
        job.pause(now)


def on_loop(function: Callable[P, T]) -> Callable[P, T]:
    """For a function that a command calls, and that touches more than its page and its reader."""

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        job: _Job | None = getattr(_current, "job", None)
        return job.have_loop_run(partial(function, *args, **kwargs)) if job else function(*args, **kwargs)

    return call


class Pacer:
    """Runs one mode's commands in order."""

    def __init__(self) -> None:
        self._jobs: deque[_Job] = deque()

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def run(self, work: Callable[[], object]) -> Coroutine[Any, Any, None] | None:
        """None if it is done already. It goes on whether or not the result is awaited."""
        self._jobs.append(job := _Job(work))
        if len(self._jobs) == 1:
            self._advance()
        if not job.outcome.done():
            return _wait_for(job)
        job.outcome.result()
        return None

    def abandon(self) -> None:
        """Each command ends at its next `pause`."""
        for job in self._jobs:
            job.abandoned = True

    def _advance(self) -> None:
        self._jobs[0].advance()
        if self._jobs[0].outcome.done():
            self._jobs.popleft()
        if self._jobs:
            asyncio.get_running_loop().call_soon(self._advance)


async def _wait_for(job: _Job) -> None:
    await asyncio.wrap_future(job.outcome)
