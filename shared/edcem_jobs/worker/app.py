"""The Celery application of one stage. Its only task is "see whether work waits"; messages carry no data."""

import ctypes
import gc
import itertools
import logging
import mmap
import os
import signal
import sys
import warnings
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

import billiard
from billiard.process import current_process
from billiard.util import get_logger
from celery import Celery, signals
from celery.apps.worker import install_worker_term_handler
from celery.exceptions import SecurityWarning
from celery.worker.consumer import Consumer
from celery.worker.state import maybe_shutdown
from kombu.entity import Queue

from edcem.problems import InputError
from edcem_jobs.address import Address
from edcem_jobs.logs import log, start_logging
from edcem_jobs.outages import is_redis_outage
from edcem_jobs.redis_checks import require_sound_redis
from edcem_jobs.settings import Settings
from edcem_jobs.signals import exit_on_sigterm
from edcem_jobs.store import PREFIX, Store
from edcem_jobs.worker.claims import Claimant
from edcem_jobs.worker.lease_monitor import LeaseMonitor
from edcem_jobs.worker.steps import Step

_TRIES_PER_NOTICE = 30


class _PromptConsumer(Consumer):  # type: ignore[misc]
    def ensure_connected(self, conn: Any) -> Any:
        """Celery would wait 2, 4, ... 30 s between tries."""
        tries = itertools.count()

        def failed(error: Exception, _: float) -> None:
            if next(tries) % _TRIES_PER_NOTICE == 0:
                log("cannot connect to Redis; trying again", logging.WARNING, reason=type(error).__name__)

        pauses = {"interval_start": 0.2, "interval_step": 0.2, "interval_max": 1}
        return conn.ensure_connection(failed, callback=maybe_shutdown, **pauses)

    def register_with_event_loop(self, hub: Any) -> None:
        """Celery can look for a killed child just before it can be reaped, and then only 5 s later."""
        super().register_with_event_loop(hub)
        hub.call_repeatedly(0.5, self.pool.maintain_pool)


def run_worker(stage: str, steps: Mapping[str, Step], warm: Callable[[str], None]) -> NoReturn:
    """Work until SIGTERM or Ctrl-C, then finish the jobs in hand and exit."""
    exit_on_sigterm()
    try:
        settings = Settings.from_environment()
        store = Store(settings)
        require_sound_redis(store)  # the children also inherit which Sentinel answered
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    start_logging(stage, settings.log_level)
    get_logger().handlers = list(logging.root.handlers)  # billiard's logger does not propagate
    # Celery warns root of pickled messages, which this application does not accept.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    # Before the fork: Celery gives a child 4 s to start, and the children share these pages.
    warm(stage)
    gc.collect()
    gc.freeze()

    # Children inherit the warm kernels and the slots. On macOS billiard would spawn them instead.
    billiard.set_start_method("fork", force=True)
    monitor = LeaseMonitor(Store(settings), stage)
    app = _create_app(settings, Claimant(store, stage, steps, monitor.name), monitor)

    def ready(**_: Any) -> None:
        install_worker_term_handler(worker, verbose=False)  # its notice is not JSON
        monitor.start()
        log("ready", worker=monitor.name)

    signals.setup_logging.connect(lambda **_: None, weak=False)
    signals.worker_ready.connect(ready, weak=False)
    signals.worker_shutting_down.connect(lambda **_: setattr(monitor.draining, "value", True), weak=False)
    worker = app.Worker(
        hostname=f"{monitor.name}@%h",
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
        quiet=True,
    )
    worker.start()
    monitor.stop()
    log("stopped", worker=monitor.name)
    sys.exit(worker.exitcode or 0)


def _create_app(settings: Settings, claimant: Claimant, monitor: LeaseMonitor) -> Celery:
    broker = Address.of(settings).broker()
    # The job's record is the truth, so kombu need not keep unacknowledged messages.
    broker["broker_transport_options"] |= {
        "ack_emulation": False,
        "priority_steps": [0],
        "health_check_interval": 5,
    }
    queues = [f"{PREFIX}wake:{claimant.stage}", f"{PREFIX}probe:{monitor.name}"]
    app = Celery("edcem", fixups=[])
    app.conf.update(
        **broker,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        broker_channel_error_retry=True,
        accept_content=["json"],
        task_queues=[Queue(name, no_declare=True) for name in queues],  # type: ignore[no-untyped-call]
        task_ignore_result=True,
        # With a prefetch of one, a busy worker leaves the next message to an idle one.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_enable_prefetch_count_reduction=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_consumer=_PromptConsumer,
        worker_pool="prefork",
        worker_concurrency=len(monitor.slots),
        worker_lost_wait=0.5,
        worker_enable_remote_control=False,
        worker_detect_quorum_queues=False,
        worker_redirect_stdouts=False,
    )

    parent = os.getpid()
    last_to_work = ctypes.c_int64.from_buffer(mmap.mmap(-1, 8))  # a child's pid, which all of them see

    def is_wanted() -> bool:
        return not monitor.draining.value and os.getppid() == parent

    def lingers() -> bool:
        """One child waits for more work itself. The others rest on Celery."""
        return is_wanted() and last_to_work.value == os.getpid()

    def work() -> None:
        # A supervisor may signal the whole process group; the parent ends its children when they are done.
        on_sigterm = signal.signal(signal.SIGTERM, signal.SIG_IGN)
        try:
            while is_wanted():
                slot = monitor.slots[current_process().index]
                with slot.turn() as (token, previous):
                    if claimed := claimant.take_turn(token, previous, slot.on_job):
                        last_to_work.value = os.getpid()
                if not (is_wanted() and (claimed or lingers()) and claimant.is_woken_again(lingers)):
                    return
        except Exception as error:
            if not is_redis_outage(error):  # the monitor logs an outage, and wakes this stage again after it
                log("turn failed", logging.ERROR, error)
        finally:
            signal.signal(signal.SIGTERM, on_sigterm)

    app.task(work, name="edcem.work")
    return app
