"""Which Redis a command uses: the one at EDCEM_REDIS_URL, or else the embedded one in EDCEM_DATA_DIR."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

import platformdirs
import redis

from edcem.language import Text
from edcem_cli.launcher import LaunchError
from edcem_jobs.settings import Settings
from edcem_jobs.store import Store


def data_folder() -> Path:
    return Path(os.environ.get("EDCEM_DATA_DIR") or platformdirs.user_data_dir("edcem")).expanduser()


def redis_url() -> AbstractContextManager[str]:
    if url := os.environ.get("EDCEM_REDIS_URL"):
        return nullcontext(url)
    require_unix()
    from edcem_cli.launcher.embedded import embedded_redis

    return embedded_redis(data_folder())


@contextmanager
def open_store(url: str | None = None) -> Iterator[Store]:
    with nullcontext(url) if url else redis_url() as address:
        store = Store(Settings.from_environment(redis_url=address))
        try:
            store.redis.ping()
            yield store
        except redis.RedisError as error:
            raise LaunchError(Text(f"Cannot use Redis: {error}", f"无法使用 Redis：{error}")) from error
        finally:
            store.close()


def require_unix() -> None:
    if sys.platform == "win32":
        raise LaunchError(
            Text(
                "The services run on Linux and macOS. On Windows, use WSL or Docker for them; "
                "the other commands work as they are.",
                "服务需要在 Linux 或 macOS 上运行。在 Windows 上请通过 WSL 或 Docker 运行服务；"
                "其他命令可以直接使用。",
            )
        )
