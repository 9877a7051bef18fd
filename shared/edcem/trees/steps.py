"""The parts of a kernel."""

from typing import cast

from numba.extending import register_jitable

from edcem.kernels import Function


def step(function: Function) -> Function:
    """A function that a kernel in the same file calls. It cannot allocate, and so counts no references.

    The counts are atomic, and would cost more than the work at a small node. A step also compiles sooner than
    a kernel, and Python can call it as it stands.
    """
    return cast(Function, register_jitable(_nrt=False, error_model="numpy")(function))
