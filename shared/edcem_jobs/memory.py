"""Shrinking a long-lived process after one large job or upload."""

import ctypes
import gc

# glibc keeps freed memory for each thread that used it. Other C libraries have no such function.
_trim = getattr(ctypes.CDLL(None), "malloc_trim", None)


def give_back_memory() -> None:
    gc.collect()  # an idle process never would, and a cycle may hold a large table
    if _trim:
        _trim(0)
