"""On PYTHONPATH, this gives a process the defaults for starting others that it would have on macOS."""

import multiprocessing.connection  # noqa: F401
import os
import sys

real, sys.platform = sys.platform, "darwin"
import billiard.context  # noqa: E402, F401

if "edcem_cli.launcher.supervisor" not in sys.orig_argv:
    sys.platform = real
vars(os).pop("waitid", None)
