"""The parts of a kernel."""

from numba.extending import register_jitable

from edcem.kernels import Function


def step(function: Function) -> Function:
    """A function that a kernel in the same file calls. It is inlined, and it cannot allocate.

    So it counts no references and copies no array headers, which at a small node would cost more than the
    work. Python can also call it as it stands.
    """
    return register_jitable(_nrt=False, forceinline=True, error_model="numpy")(function)
