"""Keeps TensorFlow's libraries from disturbing the program that has loaded a model."""

import contextlib
import ctypes
import os
import re
import tempfile
import threading
import time
from collections.abc import Iterator

import numpy as np

_STDERR = 2
_OWN_POOLS = "TF_OVERRIDE_GLOBAL_THREADPOOL"
_NOTES = re.compile(
    rb"^(I\d{4} [\d:.]+ +\d+ \w+\.cc:\d+\] "
    rb"|E\d{4} [\d:.]+ +\d+ util\.cc:\d+\] oneDNN supports "
    rb"|W\d{4} [\d:.]+ +\d+ op_level_cost_estimator\.cc:\d+\] "
    rb"|WARNING: All log messages before absl::InitializeLog"
    rb"|To enable the following instructions: ).*\n",
    re.MULTILINE,
)


class _ForkGate:
    """Makes `fork` wait for the threads inside, whose locks would stay held in the child."""

    def __init__(self) -> None:
        self._entrance = threading.RLock()
        self._inside: list[int] = []
        if hasattr(os, "register_at_fork"):
            reopen = self._entrance.release
            os.register_at_fork(before=self._close, after_in_parent=reopen, after_in_child=reopen)

    def __enter__(self) -> None:
        thread = threading.get_ident()
        # A thread enters twice when the garbage collector deletes a session during a run.
        with contextlib.nullcontext() if thread in self._inside else self._entrance:
            self._inside.append(thread)

    def __exit__(self, *_: object) -> None:
        self._inside.remove(threading.get_ident())

    def _close(self) -> None:
        self._entrance.acquire()
        while set(self._inside) - {threading.get_ident()}:
            time.sleep(0.001)


no_fork = _ForkGate()
_one_at_a_time = threading.RLock()


@contextlib.contextmanager
def left_undisturbed() -> Iterator[None]:
    """For opening, first running or deleting a session."""
    with no_fork, _one_at_a_time, _without_notes():
        yield


@contextlib.contextmanager
def own_intra_op_pool(shares_pool: ctypes.c_bool | None) -> Iterator[None]:
    """From the session opened inside onwards, each session gets the intra-op pool that it asks for.

    By default all share the first one's. Were that ours, the caller's TensorFlow would be left one
    thread; were it the caller's, ours would hang in a forked child, which has none of its threads.
    The variable mends only the former, as it is read once, so the switch behind it is set as well.
    """
    if shares_pool is not None:
        shares_pool.value = False
    with contextlib.ExitStack() as afterwards:
        if _OWN_POOLS not in os.environ:
            afterwards.callback(os.environ.pop, _OWN_POOLS)
            os.environ[_OWN_POOLS] = "true"
        yield


def reuse_large_buffers() -> None:
    """Otherwise glibc hands each slice's buffers back to the system, and faults them in again.

    It keeps spare memory in step with the largest block freed so far, of up to 32 MiB. So freeing
    one does what TF_CPU_ALLOCATOR_USE_BFC would, without replacing the caller's allocator.
    """
    np.empty(31 * 2**20, np.uint8)


@contextlib.contextmanager
def _without_notes() -> Iterator[None]:
    """Holds stderr back, then passes on all but TensorFlow's dozen lines of progress.

    TensorFlow reads its log level once, so raising that would silence the caller's use of it too.
    """
    with contextlib.ExitStack() as afterwards:
        with contextlib.suppress(OSError):  # there is no stderr, or nowhere to hold it
            stderr = afterwards.enter_context(os.fdopen(os.dup(_STDERR), "wb"))
            held = afterwards.enter_context(tempfile.TemporaryFile())

            @afterwards.callback
            def pass_on() -> None:
                os.dup2(stderr.fileno(), _STDERR)
                held.seek(0)
                stderr.write(_NOTES.sub(b"", held.read()))

            os.dup2(held.fileno(), _STDERR)
        yield
