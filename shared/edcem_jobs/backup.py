"""Backups: all that Redis holds for edcem at one instant, in a form that any Redis or Valkey can take back.

The file is gzip over frames, each an 8-byte length and a MessagePack value: a head, the pieces, then null.
A key's later copy replaces its earlier one, which is how a backup keeps up with running services.
"""

import gzip
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.resources import files
from itertools import chain, islice
from typing import Any, BinaryIO

import msgspec
import redis

from edcem.language import Text
from edcem.problems import InputError
from edcem_jobs.store import PREFIX, Store, new_id

FORMAT, VERSION = "edcem-backup", 1
_PASSING = tuple(
    f"{PREFIX}{name}".encode() for name in ("wake", "probe", "staged", "rate", "workers", "link", "session")
)
_READS = {
    "string": ("GET",),
    "hash": ("HGETALL",),
    "list": ("LRANGE", 0, -1),
    "set": ("SMEMBERS",),
    "zset": ("ZRANGE", 0, -1, "WITHSCORES"),
}
_WRITES = {"string": "SET", "hash": "HSET", "list": "RPUSH", "set": "SADD", "zset": "ZADD"}
_KEYS_TOGETHER, _BYTES_TOGETHER = 500, 8 * 2**20
_LARGEST_FRAME = 2**30
_CATCH_UP_ROUNDS, _PAUSE_SECONDS = 5, 5
_STAGED_SECONDS = 24 * 3600


class _Head(msgspec.Struct):
    format: str
    version: int
    made: float


class _Piece(msgspec.Struct, array_like=True):
    key: bytes
    type: str  # "none" for a key that has been deleted
    expires: int  # milliseconds since 1970, or -1
    values: list[bytes]  # as the command in _WRITES takes them
    continues: bool = False  # it adds to the piece before


def backup_chunks(store: Store) -> Iterator[bytes]:
    packer = zlib.compressobj(level=1, wbits=31)
    for frame in chain([_Head(FORMAT, VERSION, time.time())], _snapshot(store), [None]):
        content = msgspec.msgpack.encode(frame)
        yield packer.compress(len(content).to_bytes(8, "little") + content)
    yield packer.flush()


def _snapshot(store: Store) -> Iterator[_Piece]:
    """Copy everything, then what changed meanwhile. Writers wait only for the last few changes."""
    with _connection(store) as reader, _connection(store) as listener:
        changes = _Changes(listener)
        yield from _copy(reader, store.redis.scan_iter(f"{PREFIX}*", count=1000), changes)
        for _ in range(_CATCH_UP_ROUNDS):
            for _ in range(_CATCH_UP_ROUNDS):
                yield from _copy(reader, changes.take(), changes)
            store.redis.client_pause(_PAUSE_SECONDS * 1000, all=False)
            try:
                last = list(_copy(reader, changes.take(), changes))
                changes.listen()
            finally:
                store.redis.client_unpause()
            yield from last
            if not changes.keys:  # else the pause ran out first
                return
    raise OSError(
        str(
            Text(
                "The data changes too fast to copy. Try again later.", "数据变化过快，无法备份，请稍后再试。"
            )
        )
    )


class _Changes:
    """The keys that have been written, as Redis reports them to a client that tracks a prefix."""

    def __init__(self, connection: Any) -> None:
        self.connection = connection
        self.keys: set[bytes] = set()
        [own] = _ask(connection, [("CLIENT", "ID")])
        track = ("CLIENT", "TRACKING", "ON", "REDIRECT", own, "BCAST", "PREFIX", PREFIX)
        for command in (track, ("SUBSCRIBE", "__redis__:invalidate")):
            connection.send_command(*command)
            connection.read_response()

    def listen(self) -> None:
        self.connection.send_command("PING", check_health=False)
        while (message := self.connection.read_response())[0] != b"pong":
            if message[2] is None:
                raise OSError(str(Text("Redis was emptied during the backup.", "备份期间 Redis 被清空。")))
            self.keys.update(key for key in message[2] if not key.startswith(_PASSING))

    def take(self) -> set[bytes]:
        self.listen()
        taken, self.keys = self.keys, set()
        return taken


def _copy(reader: Any, keys: Iterable[bytes], changes: _Changes) -> Iterator[_Piece]:
    lasting = (key for key in keys if not key.startswith(_PASSING))
    while group := list(islice(lasting, _KEYS_TOGETHER)):
        questions = [(("TYPE", key), ("PEXPIRETIME", key), ("MEMORY", "USAGE", key)) for key in group]
        facts = iter(_ask(reader, list(chain.from_iterable(questions))))
        waiting, waiting_bytes = [], 0
        for key, kind, expires, size in zip(group, facts, facts, facts, strict=True):
            piece = _Piece(key, kind.decode(), expires, [])
            if piece.type == "none":
                yield piece
            elif piece.type == "list" and (size or 0) > _BYTES_TOGETHER:  # a large file, in its chunks
                for position in range(_ask(reader, [("LLEN", key)])[0]):
                    [values] = _ask(reader, [("LRANGE", key, position, position)])
                    yield _Piece(key, "list", expires, values, continues=position > 0)
                    changes.listen()
            else:
                waiting.append(piece)
                if (waiting_bytes := waiting_bytes + (size or 0)) > _BYTES_TOGETHER:
                    yield from _filled(reader, waiting)
                    waiting, waiting_bytes = [], 0
        yield from _filled(reader, waiting)
        changes.listen()  # Redis drops a subscriber that falls far behind


def _filled(reader: Any, pieces: Sequence[_Piece]) -> Iterator[_Piece]:
    reads = [(_READS[piece.type][0], piece.key, *_READS[piece.type][1:]) for piece in pieces]
    for piece, answer in zip(pieces, _ask(reader, reads), strict=True):
        values = [answer] if isinstance(answer, bytes) else answer or []
        # ZRANGE gives each member before its score, and ZADD takes them the other way round.
        yield _Piece(piece.key, piece.type, piece.expires, values[::-1] if piece.type == "zset" else values)


def _ask(connection: Any, commands: Sequence[tuple[Any, ...]]) -> list[Any]:
    """Answers as Redis sends them, in one round trip."""
    connection.send_packed_command(connection.pack_commands(commands))
    return [connection.read_response() for _ in commands]


@contextmanager
def _connection(store: Store) -> Iterator[Any]:
    pool = store.redis.connection_pool
    connection = pool.get_connection()
    try:
        yield connection
    finally:
        connection.disconnect()
        pool.release(connection)


def restore(store: Store, source: BinaryIO, *, replace: bool = False) -> float:
    """Gives the time of the backup. It is loaded beside the live keys, and takes their place in one step."""
    if not replace and any(not key.startswith(_PASSING) for key in store.redis.scan_iter(f"{PREFIX}*", 1000)):
        text = Text(
            "The server already holds data. Add --replace to delete it and put the backup in its place.",
            "服务器上已有数据。如要删除现有数据并用备份取代，请加上 --replace。",
        )
        raise InputError.of("not-empty", text)
    stage = f"edcem:restoring:{new_id()}:"
    try:
        with gzip.GzipFile(fileobj=source) as stream:
            made = _read_head(stream).made
            expiries = _load(store, stream, stage.encode())
        script = (files("edcem_jobs") / "restore.lua").read_bytes()
        with _connection(store) as connection:
            connection.send_command("EVAL", script, 0, PREFIX, stage, *chain.from_iterable(expiries.items()))
            connection.can_read(timeout=600)  # millions of keys take longer than a usual call may
            connection.read_response()
    except (EOFError, gzip.BadGzipFile, zlib.error, msgspec.DecodeError, KeyError) as error:
        text = Text(
            "This is not an edcem backup, or it is damaged or cut short. Nothing was changed.",
            "该文件不是 edcem 备份，或已损坏、不完整。未作任何改动。",
        )
        raise InputError.of("bad-backup", text) from error
    except redis.OutOfMemoryError as error:
        text = Text(
            "Redis has no room for the backup beside its data. Nothing was changed. Raise its maxmemory.",
            "Redis 的内存不足以同时容纳现有数据和备份。未作任何改动，请调高 maxmemory。",
        )
        raise OSError(str(text)) from error
    finally:
        leftovers = store.redis.scan_iter(f"{stage}*", 1000)
        while group := list(islice(leftovers, _KEYS_TOGETHER)):
            store.redis.unlink(*group)
    return made


def _read_head(stream: gzip.GzipFile) -> _Head:
    head = msgspec.msgpack.decode(_frame(stream, 1000), type=_Head)
    if head.format != FORMAT or head.version > VERSION:
        text = Text(
            "A newer edcem made this backup. Upgrade first.", "该备份来自更新版本的 edcem，请先升级。"
        )
        raise InputError.of("newer-backup", text)
    return head


def _load(store: Store, stream: gzip.GzipFile, stage: bytes) -> dict[bytes, int]:
    """Gives the keys that expire. Staged keys all do, in case this process dies."""
    decoder = msgspec.msgpack.Decoder(_Piece | None)
    pipeline, size = store.redis.pipeline(transaction=False), 0
    expiries: dict[bytes, int] = {}
    while piece := decoder.decode(content := _frame(stream, _LARGEST_FRAME)):
        key = stage + piece.key.removeprefix(PREFIX.encode())
        if not piece.continues:
            pipeline.unlink(key)
        for start in range(0, len(piece.values), 10_000):
            pipeline.execute_command(_WRITES[piece.type], key, *piece.values[start : start + 10_000])
        pipeline.expire(key, _STAGED_SECONDS)
        expiries.pop(key, None)
        if piece.expires > 0:
            expiries[key] = piece.expires
        if (size := size + len(content) + 1000) > _BYTES_TOGETHER:
            pipeline.execute()
            size = 0
    pipeline.execute()
    stream.read(1)  # gzip checks its checksum at the end
    return expiries


def _frame(stream: gzip.GzipFile, most_bytes: int) -> bytes:
    size = int.from_bytes(stream.read(8), "little")
    if not 0 < size <= most_bytes:
        raise EOFError
    return stream.read(size)
