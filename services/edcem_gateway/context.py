"""What a route can reach: this process's connections, and the caller."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Lock
from typing import Self

from flask import current_app, g

from edcem_gateway.waiting import Awaited, Waiters
from edcem_jobs.settings import Settings
from edcem_jobs.store import Store

_THREADS_KEPT_FREE = 32


@dataclass(frozen=True)
class Gateway:
    store: Store
    waiters: Waiters
    uploading: Counter[str] = field(default_factory=Counter)  # bytes on their way in, by institution
    uploading_lock: Lock = field(default_factory=Lock)

    @classmethod
    def of(cls, settings: Settings) -> Self:
        store, threads = Store(settings), settings.gateway_threads
        return cls(store, Waiters(store, most=max(threads - _THREADS_KEPT_FREE, threads // 2)))


def gateway() -> Gateway:
    current: Gateway = current_app.extensions["edcem"]
    return current


def store() -> Store:
    return gateway().store


def institution() -> str:
    name: str = g.institution
    return name


def until_ended(name: str, read: Callable[[], Awaited], seconds: float) -> Awaited:
    return gateway().waiters.until_ended(institution(), name, read, seconds)
