"""Compiled functions, and the threads that run them.

Kernels that call one another share a file, since numba's cache does not notice a change in another one.
"""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])
Part = TypeVar("Part")
Answer = TypeVar("Answer")


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk. No fastmath, so every machine gives the same bits."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def thread_count() -> int:
    """EDCEM_THREADS, or else the cores that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, int(os.environ.get("EDCEM_THREADS") or cores or 1))


def in_threads(function: Callable[[Part], Answer], parts: Iterable[Part]) -> list[Answer]:
    """`function` of each part, in order. No thread outlives the call, so the process can still fork."""
    work = list(parts)
    threads = min(len(work), thread_count()) if len(work) > 1 else 1
    if threads == 1:
        return [function(part) for part in work]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(function, work))
