"""A container's probe of its worker: `python -m edcem_jobs.health` exits with 0 if the worker consumes."""

import os
import sys
import time
from pathlib import Path

_STALE_SECONDS = 20


def main() -> None:
    name = os.environ.get("EDCEM_HEALTH_FILE")
    if not name:
        sys.exit("Set EDCEM_HEALTH_FILE, for the worker and for this probe.")
    file = Path(name)
    if not file.exists() or time.time() - file.stat().st_mtime > _STALE_SECONDS:
        sys.exit("The worker is not consuming.")


if __name__ == "__main__":
    main()
