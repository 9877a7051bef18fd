"""The service beside a textbook build of it, and under the loads that it must bear.

`python -m benchmarks.service 100000` follows each process's memory over that many jobs.
"""

import http.client
import json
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
from edcem.client import Client
from edcem.files import File
from edcem_cli.launcher.embedded import embedded_redis
from edcem_jobs.stages import STAGES
from edcem_jobs.status import read_status
from tests.running import (
    EDCEM,
    Site,
    clean_environment,
    family,
    running_site,
    start_gateway,
    start_logged,
    start_worker,
    until,
)

BULK, BACKLOG, WAITERS, SOAK = 400, 5000, 200, 10_000
STEADY_BATCHES, ANALYSES_PER_CORE = 10, 6
TEXTBOOK, EVALUATING = "textbook build", STAGES[:3]
_seeds = count()


def rows() -> Iterator[Row]:
    for measure in (evaluations, analyses, under_load, two_training_workers, memory_over_jobs, idle_memory):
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


def one_by_one(submit: Callable, result: Callable, some: Sequence) -> list:
    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(result, list(pool.map(submit, some))))


def in_turns(ways: Sequence[Callable], make: Callable, turns: int, pause: float = 0) -> list[list[float]]:
    """Each way's times on new input. They take turns, so that a busy spell of the machine hits them alike."""
    times: list[list[float]] = [[] for _ in ways]
    for _ in range(turns):
        for way, own in zip(ways, times, strict=True):
            given = make()
            time.sleep(pause)
            own.append(seconds(partial(way, given)))
    return times


def as_one_batch(client: Client, some: Sequence, **shared: object) -> list:
    batch = client.submit_batch([{"data": table} for table in some], **shared)
    return [outcome.result.to_dict() for outcome in client.batch_results(batch.id)]


def evaluations(folder: Path) -> Iterator[Row]:
    """Each side is timed from the first request until the client holds every result."""
    scheme = scheme_of(60)
    with (
        running_textbook(folder / "textbook", scheme) as textbook,
        running_site(folder / "edcem", stages=EVALUATING) as site,
    ):
        client, redis = site.north.client, site.stack.store.redis
        as_a_batch = partial(as_one_batch, client, scheme=scheme)
        apart = partial(
            one_by_one,
            lambda table: client.submit("evaluation", data=table, scheme=scheme),
            lambda job: client.result(job.id).to_dict(),
        )
        theirs = partial(one_by_one, textbook.submit, partial(textbook.result, pause=0.2))
        warming = tables(40)
        assert as_a_batch(warming) == theirs(warming)

        def once_the_mover_rests() -> list:
            until(lambda: not read_status(site.stack.store).waiting_blobs)
            return tables(BULK)

        times = in_turns([theirs, as_a_batch, apart], once_the_mover_rests, 3)
        their_rate, *rates = (BULK / min(own) for own in times)
        for how, rate, target in zip(("as a batch", "a request each"), rates, (5, None), strict=True):
            yield Row(f"Jobs in bulk, {how}", "30×60", rate, TEXTBOOK, their_rate, target, "jobs/s", True)

        # One batch ends before its files are written. Here the mover works all along.
        steadily = [lambda batches: theirs(batches[0]), lambda batches: [len(as_a_batch(b)) for b in batches]]
        again, ours = in_turns(steadily, lambda: [once_the_mover_rests() for _ in range(STEADY_BATCHES)], 2)
        rate, their_rate = STEADY_BATCHES * BULK / min(ours), BULK / min(*times[0], *again)
        yield Row("Jobs in bulk, batch after batch", "30×60", rate, TEXTBOOK, their_rate, 5, "jobs/s", True)
        once_the_mover_rests()

        singly = [
            lambda table: client.run("evaluation", data=table, scheme=scheme).to_dict(),
            lambda table: textbook.result(textbook.submit(table)),
        ]
        # A worker that has just worked answers sooner than one that has gone idle.
        for when, turns, pause in (("back to back", 60, 0), ("after a pause", 15, 1.2)):
            ours, other = map(statistics.median, in_turns(singly, lambda: tables(1)[0], turns, pause))
            yield Row(f"One job's median latency, {when}", "30×60", ours, TEXTBOOK, other, 2)

        before = redis.info()
        as_a_batch(tables(BULK))
        after = redis.info()

    def per_job(*names: str) -> float:
        return sum(after[name] - before[name] for name in names) / BULK

    yield Row("Redis's CPU for a job in bulk", "30×60", per_job("used_cpu_sys", "used_cpu_user"))
    yield Row("Bytes sent to Redis for a job", "30×60", per_job("total_net_input_bytes") / 1024, unit="kB")


def analyses(folder: Path) -> Iterator[Row]:
    """Timed as evaluations are. Each table has the same columns, shuffled afresh."""
    # A client needs neither pandas nor numba, whose objects would lengthen its every garbage collection.
    import pandas as pd

    from benchmarks.inputs import save_evaluation
    from edcem.kernels import thread_count

    data, saved = save_evaluation(folder, "5% gaps", 50, 60)
    frame, scheme = pd.read_csv(data), json.loads(saved.read_bytes())

    def shuffled(how_many: int) -> list[list[dict]]:
        random = np.random.default_rng(next(_seeds))
        frames = (frame.apply(random.permutation) for _ in range(how_many))
        return [json.loads(one.to_json(orient="records")) for one in frames]

    with (
        running_textbook(folder / "textbook", scheme, "/analyses") as textbook,
        running_site(folder / "edcem", stages=EVALUATING) as site,
    ):
        ways = [
            partial(as_one_batch, site.north.client, type="analysis", scheme=scheme),
            partial(one_by_one, textbook.submit, partial(textbook.result, pause=0.2)),
        ]
        how_many = ANALYSES_PER_CORE * thread_count()
        in_turns(ways, partial(shuffled, how_many // 2), 1)  # every process loads its kernels
        ours, theirs = (how_many / min(own) for own in in_turns(ways, partial(shuffled, how_many), 3))
    yield Row("Analyses in bulk", "50×60, 5% gaps", ours, f"{TEXTBOOK} on 0.1.0", theirs, 5, "jobs/s", True)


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
        yield Row("A quick call, median", f"{WAITERS} waiting", among_waiters, "none waiting", alone)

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
    values = np.random.default_rng(0).lognormal(2, 0.8, (20_000, 4))
    lines = ["id," + ",".join(f"x{at}" for at in range(4))]
    lines += [f"M{item}," + ",".join(map(str, row)) for item, row in enumerate(values.tolist())]
    heavy = File("heavy.csv", "\n".join(lines).encode())

    def finish(site: Site, files: Sequence[File]) -> None:
        client, scheme = site.north.client, scheme_of(4, clusters=9, fuzzifier=1.7)
        assert client.wait_batch(client.submit_files(files, scheme=scheme).id).status == "succeeded"

    options = {"stages": EVALUATING, "environment": {"EDCEM_THREADS": "1"}}
    with (
        running_site(folder / "one", workers=1, **options) as one,
        running_site(folder / "two", workers=2, **options) as two,
    ):
        ways = [partial(finish, site) for site in (two, one)]
        ours, single = map(min, in_turns(ways, lambda: [heavy] * 4, 2))
    yield Row("4 heavy jobs, two training workers", "20,000×4, 9 clusters", ours, "one", single, 1.8)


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
        guard = psutil.Process(int((folder / "redis" / "redis.pid").read_text("ascii"))).parent()
        used = [process.memory_full_info() for process in (*family(serve.process.pid), *family(guard.pid))]
    total = sum(getattr(each, "pss", each.uss) for each in used)
    with ExitStack() as held:
        environment = clean_environment(EDCEM_REDIS_URL=held.enter_context(embedded_redis(folder)))
        services = [held.enter_context(start_gateway(folder, environment)[0])]
        for stage in STAGES:
            health = {"EDCEM_HEALTH_FILE": str(folder / stage)}
            services.append(held.enter_context(start_worker(stage, folder, environment | health)))
        until(lambda: all((folder / stage).exists() for stage in STAGES))
        time.sleep(3)
        alone = [process.memory_full_info() for one in services for process in family(one.process.pid)]
    apart = sum(getattr(each, "pss", each.uss) for each in alone)
    yield Row(
        "`edcem serve`, idle",
        f"{len(used)} processes",
        total,
        "the services started apart",
        apart,
        unit="bytes",
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="edcem-") as place:
        [row] = memory_over_jobs(Path(place), int(sys.argv[1]))
    print(f"{row.task}: {row.theirs / 2**20:.1f} MB {row.peer}, {row.ours / 2**20:.1f} MB at the end")
