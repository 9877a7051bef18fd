"""The thread in a worker's parent process that renews leases, sweeps, and watches the forked children.

The children do the work. A read that holds the GIL for a minute cannot hold up a thread in another process.
"""

import ctypes
import logging
import mmap
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

import redis

from edcem.problems import InputError
from edcem_jobs import failures
from edcem_jobs.logs import log
from edcem_jobs.outages import log_outage
from edcem_jobs.redis_checks import require_sound_redis
from edcem_jobs.stages import STAGES
from edcem_jobs.status import SILENCE_SECONDS, Worker
from edcem_jobs.store import Store, new_id
from edcem_jobs.worker.capacity import Capacity
from edcem_jobs.worker.claims import log_recovered

_PROBE_SECONDS = 3  # an idle worker sends itself a message this often, to show that it still gets them
_NO_MESSAGE_SECONDS = 10
_MOST_IDLE_TICKS = 10


class Slot(ctypes.Structure):
    """What one child is doing, in memory that it shares with its parent."""

    token: bytes
    job: bytes
    _fields_ = (
        ("pid", ctypes.c_int64),
        ("since", ctypes.c_double),  # when its last turn began or ended
        ("busy", ctypes.c_bool),
        ("claimed", ctypes.c_bool),  # its claim has returned, which can take seconds while a Sentinel is down
        ("token", ctypes.c_char * 32),
        ("job", ctypes.c_char * 32),  # the one whose step is running
    )

    @contextmanager
    def turn(self) -> Iterator[tuple[str, str]]:
        """A new token, and the last one that this slot held."""
        token, previous = new_id(), self.token.decode()
        self.busy, self.claimed, self.job = False, False, b""
        self.pid, self.since, self.token, self.busy = os.getpid(), time.monotonic(), token.encode(), True
        try:
            yield token, previous
        finally:
            self.since, self.busy = time.monotonic(), False

    def on_job(self, job_id: str) -> None:
        self.claimed, self.job = True, job_id.encode()


class LeaseMonitor:
    def __init__(self, store: Store, stage: str) -> None:
        self.store, self.stage = store, stage
        self.name = f"{stage}-{new_id()[:8]}"
        slots = Slot * Capacity.of(stage, store.settings.concurrency).processes
        self.slots = slots.from_buffer(mmap.mmap(-1, ctypes.sizeof(slots)))
        self.draining = ctypes.c_bool.from_buffer(mmap.mmap(-1, 1))
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._void: set[str] = set()
        self._idle_ticks = 0
        self._is_redis_checked = False
        self._mover: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        if self._thread.is_alive():
            self._thread.join(timeout=2)
        if self._mover:
            self._mover.kill()
            self._mover.wait()

    def _run(self) -> None:
        reachable = True
        interval = min(1, self.store.settings.lease_seconds / 4)
        while True:
            last = self._stopped.is_set()
            try:
                self._keep_mover_running()
                self._check_redis()
                self.tick(leaving=last)
                reachable = True
            except redis.RedisError as error:
                if reachable:
                    log_outage(error, self.store.settings)
                reachable, self._idle_ticks = False, 0
            except Exception as error:
                log("tick failed", logging.ERROR, error)
            if last:
                return
            self._stopped.wait(interval if self._has_consumed() or not reachable else 0.1)

    def _keep_mover_running(self) -> None:
        """Every job starts with preprocessing, so a service that runs at all has such a worker."""
        if (
            self.stage == STAGES[0]
            and self.store.files
            and (not self._mover or self._mover.poll() is not None)
        ):
            command = [sys.executable, "-P", "-m", "edcem_jobs.mover", str(os.getpid())]
            self._mover = subprocess.Popen(command, stdin=subprocess.DEVNULL)

    def _check_redis(self) -> None:
        """Once, in case Redis was away when the worker started."""
        try:
            self._is_redis_checked = self._is_redis_checked or require_sound_redis(self.store)
        except InputError as error:
            log(str(error), logging.ERROR)
            os._exit(2)

    def _has_consumed(self) -> bool:
        return any(slot.pid for slot in self.slots)

    def tick(self, *, leaving: bool = False) -> None:
        settings, now = self.store.settings, time.monotonic()
        turns = {slot.token.decode(): Slot.from_buffer_copy(slot) for slot in self.slots if slot.busy}
        lost = {
            token: {"reason": "time-limit", "overran": turn.job.decode()}
            for token, turn in turns.items()
            if now - turn.since > settings.time_limit_seconds
        }
        lost |= {token: {"reason": "crash"} for token, turn in turns.items() if _state(turn.pid) == "dead"}
        held = [token for token, turn in turns.items() if token not in lost and _state(turn.pid) == "running"]
        idle = now - max(slot.since for slot in self.slots)
        consuming = bool(held) or (self._has_consumed() and idle < _NO_MESSAGE_SECONDS)
        if consuming and settings.health_file:
            Path(settings.health_file).touch()
        answer = self.store.run(
            "tick",
            tokens=held,
            lost=lost,
            doubted=dict.fromkeys(self._void, True),
            lease=settings.lease_seconds,
            failures=failures.BY_REASON,
            stages=STAGES,
            worker=Worker(self.name, self.stage, socket.gethostname(), os.getpid(), len(held), consuming),
            listed=self._has_consumed() and not leaving,
            probe=not held
            and not self.draining.value
            and (idle > _PROBE_SECONDS or not self._has_consumed()),
            silence=SILENCE_SECONDS,
        )
        log_recovered(answer["recovered"])
        # A token is also void for an instant after its last write, so only one that stays void was cancelled.
        void = {token for token in answer["void"] if turns[token].claimed}
        self._end_turns({*lost, *(void & self._void)})
        self._void = void
        self._exit_if_not_consuming(consuming)

    def _end_turns(self, tokens: set[str]) -> None:
        """Kill the children that hold these tokens. Celery replaces them."""
        for slot in self.slots:
            if slot.busy and slot.token.decode() in tokens:
                slot.since, slot.busy = time.monotonic(), False
                with suppress(ProcessLookupError):
                    os.kill(slot.pid, signal.SIGKILL)

    def _exit_if_not_consuming(self, consuming: bool) -> None:
        self._idle_ticks = 0 if consuming or self.draining.value else self._idle_ticks + 1
        if self._idle_ticks > _MOST_IDLE_TICKS * (1 if self._has_consumed() else 30):
            log("Redis answers but no message arrives; exiting, to be restarted", logging.ERROR)
            for slot in self.slots:
                if slot.pid and _state(slot.pid) == "frozen":
                    os.kill(slot.pid, signal.SIGKILL)
            os._exit(1)


def _state(pid: int) -> Literal["running", "frozen", "dead"]:
    """A child's state, read without reaping it. On macOS, with no waitid, frozen counts as running."""
    try:
        os.kill(pid, 0)
        flags = os.WEXITED | os.WSTOPPED | os.WNOHANG | os.WNOWAIT if hasattr(os, "waitid") else 0
        change = os.waitid(os.P_PID, pid, flags) if flags else None
    except OSError:
        return "dead"
    return "running" if change is None else "frozen" if change.si_code == os.CLD_STOPPED else "dead"
