"""python -m tests.chaos --jobs 2000"""

import argparse
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from edcem_jobs.settings import Settings
from tests.chaos.trial import LEAST_JOBS, run_trial

RESUMING_SECONDS = 15

parser = argparse.ArgumentParser(prog="python -m tests.chaos")
parser.add_argument("--jobs", type=int, default=2000)
parser.add_argument("--seed", type=int, default=0)
options = parser.parse_args()
if options.jobs < LEAST_JOBS:
    parser.error(f"--jobs must be at least {LEAST_JOBS}")

folder = Path(tempfile.mkdtemp(prefix="edcem-chaos-"))
print(f"If this fails, the logs are in {folder}", flush=True)
slowest = run_trial(folder, options.jobs, Settings.lease_seconds, options.seed, partial(print, flush=True))
print(f"The slowest lost job resumed after {slowest:.1f} s; the limit is {RESUMING_SECONDS} s.")
if slowest > RESUMING_SECONDS:
    sys.exit(1)
shutil.rmtree(folder)
