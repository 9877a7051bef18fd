"""The connection to Redis and the file store: scripts, blobs and records. See docs/architecture.md."""

import hashlib
import io
import logging
import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Generic, TypeVar

import orjson
import redis

from edcem_jobs.address import Address
from edcem_jobs.blobs import CHUNK, NewBlobs, blob_size
from edcem_jobs.file_store import FileStore, FileStoreError, MissingFileError, open_file_store
from edcem_jobs.logs import log
from edcem_jobs.refusals import RefusedError
from edcem_jobs.settings import MB, Settings

PREFIX = "edcem:1:"  # the number is the version of the keys and of what they hold
MOST_PER_CALL = 500

Record = dict[str, str]
Entry = TypeVar("Entry")
_LIBRARY = ("basics", "clock", "blobs", "limits", "queues", "lifecycle")
_STAGED_SECONDS = 600
_MOST_SCANNED = 2000
_MOST_PAGE_BYTES = 8 * MB


@dataclass(frozen=True)
class Page(Generic[Entry]):
    entries: list[Entry]
    cursor: int | None  # of the next page


class Store:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        # redis-py types each answer as "a value or an awaitable", which no caller could use without a cast.
        self.redis: Any = Address.of(settings).connect()
        self.files = open_file_store(settings.storage_url) if settings.storage_url else None

    def close(self) -> None:
        self.redis.close()

    def run(self, script: str, blobs: NewBlobs | None = None, /, **request: Any) -> Any:
        """Run lua/SCRIPT.lua, which Redis does atomically. It stores those of `blobs` that it attaches."""
        inline, staged = _split(blobs)
        stage = f"{PREFIX}staged:{secrets.token_hex(12)}:" if staged else ""
        request["sources"] = {blob: position for position, blob in enumerate(inline, start=2)}
        request["stage_prefix"] = stage
        request["staged_bytes"] = sum(map(len, staged.values()))
        request["quota"] = self.settings.max_stored_mb * MB
        request["retention"] = self.settings.retention_days * 86_400
        arguments = [orjson.dumps({key: value for key, value in request.items() if value is not None})]
        arguments += inline.values()
        digest, source = _script(script)
        try:
            self._stage(stage, staged)
            try:
                answer = orjson.loads(self.redis.evalsha(digest, 0, *arguments))
            except redis.exceptions.NoScriptError:
                answer = orjson.loads(self.redis.eval(source, 0, *arguments))
        finally:
            if staged:
                self.redis.unlink(*(stage + blob for blob in staged))
        if "refused" in answer:
            raise RefusedError(answer["refused"])
        return answer

    def save(self, script: str, blobs: NewBlobs, /, **request: Any) -> Any:
        """As `run`, but large blobs are sent only if a run with `trial` neither refuses nor answers."""
        _, staged = _split(blobs)
        return (staged and self.run(script, **request, trial=True)) or self.run(script, blobs, **request)

    def _stage(self, prefix: str, contents: dict[str, bytes]) -> None:
        pipeline, size = self.redis.pipeline(), 0
        for blob, content in contents.items():
            for start in range(0, max(len(content), 1), CHUNK):
                chunk = memoryview(content)[start : start + CHUNK]
                pipeline.rpush(prefix + blob, chunk).expire(prefix + blob, _STAGED_SECONDS)
                size += len(chunk)
                if size >= CHUNK:
                    pipeline.execute()
                    size = 0
        pipeline.execute()

    def chunks(self, blob: str) -> Iterator[bytes]:
        """The blob's bytes, from Redis or from its file, to which it may move meanwhile."""
        for position in range(-(-blob_size(blob) // CHUNK)):
            chunk = self.redis.lindex(f"{PREFIX}blob:{blob}", position)
            if chunk is None:
                name = self.redis.get(f"{PREFIX}file:{blob}")
                if name is None:
                    raise RefusedError("not-found")
                yield from self.file_chunks(name.decode(), position * CHUNK, blob_size(blob))
                return
            yield chunk

    def file_chunks(self, name: str, start: int, size: int) -> Iterator[bytes]:
        """The bytes from `start` on of a file that should hold `size`."""
        files = self.require_files()
        with suppress(MissingFileError):
            for chunk in files.chunks(name, start):
                start += len(chunk)
                yield chunk
        if start != size:
            files.require_marker()  # if the whole store is missing, it may come back
            log("a stored file is missing or damaged", logging.ERROR, file=name)
            raise RefusedError("file-lost")

    def require_files(self) -> FileStore:
        if self.files is None:
            raise FileStoreError("Redis names files, but EDCEM_STORAGE_URL is not set")
        return self.files

    def read(self, blob: str) -> bytes:
        whole = io.BytesIO()  # joining would hold every chunk, and then as much again
        whole.writelines(self.chunks(blob))
        return whole.getvalue()

    def read_small(self, blobs: Iterable[str]) -> dict[str, bytes]:
        """The contents of many blobs, read together. Those that are large or cannot be read are left out."""
        small = [blob for blob in set(blobs) if blob_size(blob) <= CHUNK]
        pipeline = self.redis.pipeline(transaction=False)
        for blob in small:
            pipeline.lindex(f"{PREFIX}blob:{blob}", 0)
        found = dict(zip(small, pipeline.execute(), strict=True))
        if self.files and (moved := [blob for blob in small if found[blob] is None]):
            names = self.redis.mget([f"{PREFIX}file:{blob}" for blob in moved])
            named = {blob: name.decode() for blob, name in zip(moved, names, strict=True) if name}
            with suppress(FileStoreError):
                found.update(zip(named, self.files.read(named.values()), strict=True))
        return {blob: got for blob, got in found.items() if got is not None and len(got) == blob_size(blob)}

    def record(self, key: str) -> Record:
        """A hash, which is empty if it is not there."""
        return _decoded(self.redis.hgetall(PREFIX + key))

    def records(self, keys: Iterable[str]) -> list[Record]:
        pipeline = self.redis.pipeline(transaction=False)
        for key in keys:
            pipeline.hgetall(PREFIX + key)
        return [_decoded(record) for record in pipeline.execute()]

    def members(
        self, index: str, first: float | str = 0, last: float | str = -1, **options: Any
    ) -> list[str]:
        """The members of a sorted set: all, or those that ZRANGE gives with these arguments."""
        return [member.decode() for member in self.redis.zrange(PREFIX + index, first, last, **options)]

    def page(
        self,
        index: str,
        load: Callable[[Sequence[str]], Sequence[Entry | None]],
        limit: int,
        cursor: int | None,
        *,
        newest_first: bool = True,
        size_of: Callable[[Entry], int] = lambda _: 0,
    ) -> Page[Entry]:
        """Entries of a sorted set. `load` gives None for a member to skip, so a page may be short.

        It also ends once `size_of` its entries, in bytes, is more than a response should hold.
        """
        entries: list[Entry] = []
        size = 0
        start, end = ("+inf", "-inf") if newest_first else ("-inf", "+inf")
        step = max(limit + 1, 100)
        for _ in range(_MOST_SCANNED // step + 1):
            members = self.redis.zrange(
                PREFIX + index,
                start if cursor is None else f"({cursor}",
                end,
                desc=newest_first,
                byscore=True,
                offset=0,
                num=step,
                withscores=True,
            )
            loaded = load([member.decode() for member, _ in members])
            for (_, number), entry in zip(members, loaded, strict=True):
                if entry is not None:
                    if len(entries) == limit or size > _MOST_PAGE_BYTES:
                        return Page(entries, cursor)
                    entries.append(entry)
                    size += size_of(entry)
                cursor = int(number)
            if len(members) < step:
                return Page(entries, None)
        return Page(entries, cursor)


def _split(blobs: NewBlobs | None) -> tuple[dict[str, bytes], dict[str, bytes]]:
    """Those that go with the script's call, one chunk's worth in all, and those to be staged before it."""
    inline: dict[str, bytes] = {}
    staged: dict[str, bytes] = {}
    room = CHUNK
    for blob, content in blobs.contents.items() if blobs else ():
        if len(content) <= room:
            inline[blob] = content
            room -= len(content)
        else:
            staged[blob] = content
    return inline, staged


def in_groups(ids: Sequence[str]) -> Iterator[Sequence[str]]:
    """`ids`, few enough at a time that no one call holds Redis up."""
    return (ids[start : start + MOST_PER_CALL] for start in range(0, len(ids), MOST_PER_CALL))


def new_id() -> str:
    return secrets.token_hex(12)


def _decoded(record: dict[bytes, bytes]) -> Record:
    return {name.decode(): value.decode() for name, value in record.items()}


@cache
def _script(name: str) -> tuple[str, bytes]:
    """The script's SHA-1, and its source: its line of flags, the library, the features, and the rest."""
    folder = files("edcem_jobs") / "lua"
    flags, _, body = (folder / f"{name}.lua").read_bytes().partition(b"\n")
    constants = f"local PREFIX, CHUNK = '{PREFIX}', {CHUNK}".encode()
    library = [(folder / "library" / f"{part}.lua").read_bytes() for part in _LIBRARY]
    features = [file.read_bytes() for file in sorted((folder / "features").iterdir(), key=str)]
    source = b"\n".join([flags.strip(), constants, *library, *features, body])
    return hashlib.sha1(source, usedforsecurity=False).hexdigest(), source
