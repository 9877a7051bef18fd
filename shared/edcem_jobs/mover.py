"""The mover: a process beside each preprocessing worker that writes blobs to files and deletes spare files.

Any number may run, and any may be killed. Redis lets go of a blob only when told that its file is written.
"""

import gc
import logging
import os
import sys
import time
from contextlib import suppress

from edcem_jobs.file_store import FileStore, FileStoreError
from edcem_jobs.logs import log, start_logging
from edcem_jobs.memory import give_back_memory, share_one_heap
from edcem_jobs.outages import is_outage, log_outage
from edcem_jobs.refusals import RefusedError
from edcem_jobs.settings import MB, Settings
from edcem_jobs.store import PREFIX, Store, new_id

_MOST_FILES, _MOST_BYTES = 500, 16 * MB
_IDLE_SECONDS = 1
_LOG_AGAIN_SECONDS = 60
_NICENESS = 10  # nobody waits for a move, so jobs have the cores first


def move_some(store: Store, files: FileStore) -> bool:
    """Move a round of blobs and delete a round of files. Gives whether there may be more to do at once."""
    if not files.is_marked():
        if store.redis.exists(f"{PREFIX}storage:used"):
            files.require_marker()
        files.mark()
    work = store.run(
        "take_moves",
        token=new_id()[:16],
        lease=3 * store.settings.lease_seconds,
        most_files=_MOST_FILES,
        most_bytes=_MOST_BYTES,
    )
    if spare := work["spare"]:  # first, since that makes room on a full disk
        files.delete(spare)
        files.require_marker()
        store.run("finish_moves", deleted=spare)
    if names := work["moves"]:
        try:
            written = _write(store, files, names)
        except FileStoreError:
            store.run("finish_moves", failed=list(names.values()))
            raise
        store.run("finish_moves", written=written, failed=[names[blob] for blob in names.keys() - written])
    return bool(work["more"]) or len(spare) == _MOST_FILES


def _write(store: Store, files: FileStore, names: dict[str, str]) -> dict[str, str]:
    """The names of the blobs that were written: all but those deleted meanwhile."""
    contents = store.read_small(names)
    for blob in names.keys() - contents:
        with suppress(RefusedError):
            contents[blob] = store.read(blob)
    files.write({names[blob]: content for blob, content in contents.items()})
    files.require_marker()  # it may have been unmounted meanwhile
    return {blob: names[blob] for blob in contents}


def main(parent: int) -> None:
    """Run for as long as the process `parent` is this one's parent."""
    store = Store(Settings.from_environment())
    start_logging("mover", store.settings.log_level)
    share_one_heap()
    gc.freeze()  # so that giving memory back need not look through every library
    os.nice(_NICENESS)
    next_log, has_worked = 0.0, False
    while store.files and os.getppid() == parent:
        try:
            if move_some(store, store.files):
                has_worked = True
                continue
        except Exception as error:
            if time.monotonic() > next_log:
                next_log = time.monotonic() + _LOG_AGAIN_SECONDS
                if is_outage(error):
                    log_outage(error, store.settings)
                else:
                    log("moving failed", logging.ERROR, error)
        if has_worked:
            give_back_memory()
        has_worked = False
        time.sleep(_IDLE_SECONDS)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        main(int(sys.argv[1]))
