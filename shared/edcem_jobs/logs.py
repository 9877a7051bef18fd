"""Logs as one JSON object a line, on stderr.

An exception's own message may quote a cell, so a line gives only its type and where it was raised.
"""

import logging
import os
import sys
import traceback
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import orjson

_logger = logging.getLogger("edcem")


class _JsonHandler(logging.Handler):
    def __init__(self, service: str) -> None:
        super().__init__()
        self.service = service

    def emit(self, record: logging.LogRecord) -> None:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "service": self.service,
            "pid": record.process,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[0]:
            frames = traceback.walk_tb(record.exc_info[2])
            line["exception"] = record.exc_info[0].__name__
            line["traceback"] = [f"{frame.f_code.co_filename}:{number}" for frame, number in frames][-20:]
        # One unbuffered write: lines of several processes do not mix, and a fork copies no held lock.
        with suppress(OSError, orjson.JSONEncodeError):
            os.write(sys.stderr.fileno(), orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE))


def start_logging(service: str, level: str) -> None:
    """Libraries are heard from warnings up."""
    logging.basicConfig(level=logging.WARNING, handlers=[_JsonHandler(service)], force=True)
    logging.captureWarnings(True)
    _logger.setLevel(level.upper())


def log(
    message: str, level: int = logging.INFO, error: BaseException | None = None, /, **fields: Any
) -> None:
    _logger.log(level, message, exc_info=error, extra={"fields": fields})
