"""Compiled functions, and the threads that run them.

Kernels that call one another share a file, since numba's cache does not notice a change in another one.
numba optimises a function again inside every compiled function above it, so chains of calls are kept short.
"""

import gc
import logging
import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import register_jitable

from edcem.language import Text

Function = TypeVar("Function", bound=Callable[..., Any])
Part = TypeVar("Part")
Answer = TypeVar("Answer")

_THREAD_NAME = "edcem-kernel"
_FIRST_RUN = Text("Compiling for this machine; later runs skip this.", "正在为本机编译，以后运行无需再等待。")
_NO_CACHE = Text(
    "Compiling for this machine. To skip this in later runs, set NUMBA_CACHE_DIR to a writable folder.",
    "正在为本机编译。将 NUMBA_CACHE_DIR 设为可写入的文件夹后，以后运行即无需再等待。",
)


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk. No fastmath, so every machine gives the same bits."""
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
    except RuntimeError:  # numba found no folder that it can write to
        _NOTICE.text = _NO_CACHE
        return cast(Function, numba.njit(nogil=True, error_model="numpy")(function))


def section(function: Function) -> Function:
    """A part of a kernel that has one caller, and is compiled as if it were written there."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))


def subroutine(function: Function) -> Function:
    """A function that only kernels call, which spares compiling a way in from Python."""
    return register_jitable(error_model="numpy")(function)


def step(function: Function) -> Function:
    """A part of a kernel, inlined into it. It cannot allocate, and Python can also call it as it stands."""
    return register_jitable(_nrt=False, forceinline=True, error_model="numpy")(function)


class _CompilingNotice(event.Listener):
    """Says why the first run is slow. numba sends this event only when its cache has no answer."""

    text, told = _FIRST_RUN, False

    def on_start(self, started: event.Event) -> None:
        if not self.told and started.data["dispatcher"].py_func.__module__.startswith("edcem."):
            self.told = True
            logging.getLogger("edcem").warning("%s", self.text)

    def on_end(self, ended: event.Event) -> None:
        pass


class _NoCollecting(event.Listener):
    """Holds back the garbage collector while numba compiles, which saves a twentieth of the time."""

    depth, was_on = 0, False

    def on_start(self, started: event.Event) -> None:
        if not self.depth:
            self.was_on = gc.isenabled()
            gc.disable()
        self.depth += 1

    def on_end(self, ended: event.Event) -> None:
        self.depth -= 1
        if self.was_on and not self.depth:
            gc.enable()


_NOTICE = _CompilingNotice()
event.register("numba:compile", _NoCollecting())  # type: ignore[no-untyped-call]
event.register("numba:compile", _NOTICE)  # type: ignore[no-untyped-call]


def read_only(array: np.ndarray) -> np.ndarray:
    """A kernel's input in one form: numba compiles apart for read-only arrays, as unpacked ones are."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


def thread_count() -> int:
    """EDCEM_THREADS, or else the cores that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, int(os.environ.get("EDCEM_THREADS") or cores or 1))


def in_threads(function: Callable[[Part], Answer], parts: Iterable[Part]) -> list[Answer]:
    """`function` of each part, in order. No thread outlives the call, so the process can still fork.

    Called from one of those threads, it starts no more.
    """
    work = list(parts)
    threads = min(len(work), thread_count()) if len(work) > 1 else 1
    if threads == 1 or threading.current_thread().name.startswith(_THREAD_NAME):
        return [function(part) for part in work]
    with ThreadPoolExecutor(threads, _THREAD_NAME) as pool:
        return list(pool.map(function, work))
