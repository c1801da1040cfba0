"""Threads: one for linear algebra, and a spare one for calls that cannot be cancelled."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from .progress import Progress

Result = TypeVar("Result")

_controller = cache(ThreadpoolController)
_lock = threading.Lock()
_users = 0
_usual: list[int] = []


@contextmanager
def one_thread() -> Iterator[None]:
    """Sums split over threads round differently, which is enough to change a clustering.

    OpenBLAS's limit holds for the whole process, so it is lifted only when the last of the widgets
    that work side by side is done. MKL's and OpenMP's hold for one thread, so each sets its own.
    """
    global _users, _usual
    libraries = _controller().select(user_api="blas").lib_controllers
    with _lock:
        if not _users:
            _usual = [library.num_threads for library in libraries]
        _users += 1
        for library in libraries:
            library.set_num_threads(1)
    try:
        with _controller().select(user_api="openmp").limit(limits=1):
            yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                for library, count in zip(libraries, _usual, strict=True):
                    library.set_num_threads(count)


def interruptible(call: Callable[[], Result], progress: Progress) -> Result:
    """Wait for a library call that cannot be cancelled, in such a way that the wait can be."""
    pool = ThreadPoolExecutor(max_workers=1)
    future = pool.submit(call)
    pool.shutdown(wait=False)
    while not wait([future], timeout=0.1).done:
        progress(0)
    return future.result()
