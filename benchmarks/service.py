"""The service beside a textbook build of it, and under the loads that it must bear.

`python -m benchmarks.service 100000` follows each process's memory over that many jobs.
"""

import http.client
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
import psutil

from benchmarks.measuring import Row
from benchmarks.textbook.running import running_textbook
from edcem.files import File
from edcem_cli.launcher import STAGES
from tests.running import EDCEM, Site, clean_environment, family, running_site, start_logged, until

BULK, SINGLES, BACKLOG, WAITERS, SOAK = 500, 40, 5000, 200, 10_000
TEXTBOOK, EVALUATING = "textbook build", STAGES[:3]
_seeds = count()


def rows() -> Iterator[Row]:
    for measure in (beside_the_textbook, under_load, two_training_workers, memory_over_jobs, idle_memory):
        with tempfile.TemporaryDirectory(prefix="edcem-") as folder:
            yield from measure(Path(folder))


def scheme_of(indicators: int, **settings: float) -> dict:
    criteria = [{"name": f"x{at}", "kind": "continuous", "better": "higher"} for at in range(indicators)]
    return {"id": "id", "criteria": criteria, **settings}


def tables(how_many: int, items: int = 30, indicators: int = 60) -> list[list[dict]]:
    """No two are alike, since the store keeps equal bytes once."""
    values = np.random.default_rng(next(_seeds)).lognormal(2, 0.8, (how_many, items, indicators)).round(3)
    names = [f"x{at}" for at in range(indicators)]
    return [
        [{"id": f"M{item}", **dict(zip(names, row, strict=True))} for item, row in enumerate(table.tolist())]
        for table in values
    ]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def beside_the_textbook(folder: Path) -> Iterator[Row]:
    """Each side is timed from the first request until the client holds every result."""
    scheme, bulk, singles, warming = scheme_of(60), tables(BULK), tables(SINGLES), tables(40)

    def one_by_one(submit: Callable, result: Callable, some: Sequence) -> list:
        with ThreadPoolExecutor(4) as pool:
            return list(pool.map(result, list(pool.map(submit, some))))

    def latency(run: Callable) -> dict[str, float]:
        """A worker that has just worked answers sooner than one that has gone idle."""
        busy = [seconds(partial(run, table)) for table in singles]
        idle = [time.sleep(1.5) or seconds(partial(run, table)) for table in tables(7)]
        return {"back to back": statistics.median(busy), "after a pause": statistics.median(idle)}

    with running_textbook(folder / "textbook", scheme) as textbook:
        all_theirs = partial(one_by_one, textbook.submit, partial(textbook.result, pause=0.2))
        expected = all_theirs(warming)
        their_rate = BULK / seconds(partial(all_theirs, bulk))
        their_latency = latency(lambda table: textbook.result(textbook.submit(table)))

    with running_site(folder / "edcem", stages=EVALUATING) as site:
        client, redis = site.north.client, site.stack.store.redis

        def as_a_batch(some: Sequence) -> list:
            batch = client.submit_batch([{"data": table} for table in some], scheme=scheme)
            return [outcome.result.to_dict() for outcome in client.batch_results(batch.id)]

        assert as_a_batch(warming) == expected
        before = redis.info()
        rate = BULK / seconds(partial(as_a_batch, bulk))
        used = {name: (redis.info()[name] - before[name]) / BULK for name in _REDIS_COSTS}
        submit = partial(client.submit, "evaluation", scheme=scheme)
        apart = partial(one_by_one, lambda t: submit(data=t), lambda job: client.result(job.id).to_dict())
        single_rate = BULK / seconds(partial(apart, tables(BULK)))
        our_latency = latency(lambda table: client.run("evaluation", data=table, scheme=scheme).to_dict())

    rated = {"unit": "jobs/s", "more_is_better": True}
    yield Row("Jobs in bulk, as a batch", "30×60", rate, TEXTBOOK, their_rate, 5, **rated)
    yield Row("Jobs in bulk, a request each", "30×60", single_rate, TEXTBOOK, their_rate, **rated)
    for when, ours in our_latency.items():
        yield Row(f"One job's median latency, {when}", "30×60", ours, TEXTBOOK, their_latency[when], 2)
    yield Row("Redis's CPU for a job in bulk", "30×60", used["used_cpu_sys"] + used["used_cpu_user"])
    yield Row("Redis's memory for an ended job", "30×60", used["used_memory"] / 1024, unit="kB")
    yield Row("Bytes sent to Redis for a job", "30×60", used["total_net_input_bytes"] / 1024, unit="kB")


_REDIS_COSTS = ("used_cpu_sys", "used_cpu_user", "used_memory", "total_net_input_bytes")


def under_load(folder: Path) -> Iterator[Row]:
    scheme, singles = scheme_of(60), tables(10)
    with running_site(folder, stages=EVALUATING) as site:
        north, south = site.north.client, site.south.client
        # There is no trees worker, so this job never ends.
        endless = north.submit("tree", data=[{"x": x, "y": "ab"[x % 2]} for x in range(9)], target="y")
        until(lambda: north.job(endless.id).stage == "trees")

        def quick_call() -> float:
            return statistics.median(seconds(partial(north.job, endless.id)) for _ in range(100))

        alone = quick_call()
        with ExitStack() as held:
            for _ in range(WAITERS):
                waiter = held.enter_context(
                    closing(http.client.HTTPConnection(site.url.removeprefix("http://")))
                )
                waiter.request("GET", f"/v1/jobs/{endless.id}?wait=30", headers=site.north.headers)
            time.sleep(1)
            among_waiters = quick_call()
            north.cancel(endless.id)
        yield Row("A quick call, median", f"{WAITERS} waiting", among_waiters, "none waiting", alone, 0.5)

        backlog = north.submit_batch(
            [{"data": table} for table in tables(50)] * (BACKLOG // 50), scheme=scheme
        )
        slowest = max(
            seconds(partial(south.run, "evaluation", data=table, scheme=scheme)) for table in singles
        )
        assert not north.batch(backlog.id).has_ended
        north.cancel_batch(backlog.id)
        yield Row("Another institution's job, slowest of 10", f"{BACKLOG:,} queued", slowest, "limit", 1, 1)


def two_training_workers(folder: Path) -> Iterator[Row]:
    """Each worker has one thread. Many clusters make training nearly all of a job."""
    scheme, times = scheme_of(8, clusters=9, fuzzifier=1.7), []
    values = np.random.default_rng(0).lognormal(2, 0.8, (20_000, 8))
    lines = ["id," + ",".join(f"x{at}" for at in range(8))]
    lines += [f"M{item}," + ",".join(map(str, row)) for item, row in enumerate(values.tolist())]
    heavy = File("heavy.csv", "\n".join(lines).encode())
    for workers in (1, 2):
        options = {"stages": EVALUATING, "workers": workers, "environment": {"EDCEM_THREADS": "1"}}
        with running_site(folder / str(workers), **options) as site:
            _finish(site, site.north.client.submit_files([heavy] * 2, scheme=scheme).id)
            batch = site.north.client.submit_files([heavy] * 10, scheme=scheme)
            times.append(seconds(partial(_finish, site, batch.id)))
    yield Row("10 heavy jobs, two training workers", "20,000×8, 9 clusters", times[1], "one", times[0], 1.8)


def _finish(site: Site, batch_id: str) -> None:
    assert site.north.client.wait_batch(batch_id).status == "succeeded"


def memory_over_jobs(folder: Path, jobs: int = SOAK) -> Iterator[Row]:
    """From the end of the first fifth, by when caches and thread pools have filled."""
    scheme, sizes = scheme_of(4), []
    with running_site(folder, stages=EVALUATING) as site:
        client, processes = site.north.client, family(site.stack.supervisor.process.pid)
        for _ in range(jobs // 1000):
            some = tables(1000, 8, 4)
            batch = client.submit_batch([{"data": table} for table in some[20:]], scheme=scheme)
            for table in some[:20]:
                client.run("evaluation", data=table, scheme=scheme)
            assert all(outcome.result for outcome in client.batch_results(batch.id))
            client.delete_batch(batch.id)
            sizes.append([process.memory_info().rss for process in processes])
    pairs = zip(sizes[len(sizes) // 5], sizes[-1], strict=True)
    early, late = max(pairs, key=lambda pair: pair[1] - pair[0])
    yield Row("The process that grew most", f"{jobs:,} jobs", late, "after a fifth", early, 1 / 1.05, "bytes")


def idle_memory(folder: Path) -> Iterator[Row]:
    """Shared pages count once (PSS). macOS can give only each process's own pages."""
    log, environment = folder / "log", clean_environment(EDCEM_DATA_DIR=folder)
    with start_logged([EDCEM, "serve", "--port", "0"], log, env=environment) as serve:
        until(lambda: b"Ctrl-C" in log.read_bytes(), 600)
        time.sleep(3)
        keeper = psutil.Process(int((folder / "redis" / "redis.pid").read_text("ascii"))).parent()
        used = [process.memory_full_info() for process in (*family(serve.process.pid), *family(keeper.pid))]
    total = sum(getattr(each, "pss", each.uss) for each in used)
    yield Row("`edcem serve`, idle", f"{len(used)} processes", total, unit="bytes")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="edcem-") as place:
        [row] = memory_over_jobs(Path(place), int(sys.argv[1]))
    print(f"{row.task}: {row.theirs / 2**20:.1f} MB {row.peer}, {row.ours / 2**20:.1f} MB at the end")
