"""A real worker whose step does what the job's name says."""

import ctypes
import os
import signal
import time

from edcem.documents.document import Document
from edcem_jobs.worker.app import run_worker
from edcem_jobs.worker.steps import Outcome


def step(task):
    action, _, seconds = task.job.name.partition(" ")
    if action == "hold":
        ctypes.PyDLL(None).sleep(int(seconds))  # PyDLL keeps the GIL
    elif action == "sleep":
        time.sleep(float(seconds))
    elif action == "die":
        os.kill(os.getpid(), signal.SIGKILL)
    return Outcome(Document("done", {"pid": os.getpid()}))


run_worker("preprocessing", {"evaluation": step}, warm=lambda _: None)
