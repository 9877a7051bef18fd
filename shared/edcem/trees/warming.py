"""Loads, or on first use compiles, the kernels of a tree."""

import numpy as np

from edcem.trees.cases import Cases
from edcem.trees.fitting import fit


def warm() -> None:
    """Each kernel has one signature, so a tiny table with a gap reaches them all."""
    fit(Cases.of(np.array([[0, 0, 0, 1, 1, 1, np.nan]]), ["x"], "aaabbba")).document()
