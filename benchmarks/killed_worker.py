"""`senti-tf bulk` on a Dask cluster on loopback, with one of its workers killed mid-task."""

import concurrent.futures
import logging
import os
import signal
import time
from pathlib import Path
from typing import Any

from benchmarks.bench import Bench
from benchmarks.bulk_million import bulk_command, compare_with_predict
from benchmarks.tables import Row
from benchmarks.timing import run_program
from senti_tf.extras import require_extra


def measure(bench: Bench) -> list[Row]:
    require_extra("benchmark", "distributed")
    import distributed

    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    count, output = bench.scaled(200_000, least=20_000), bench.scratch / "dask"
    command = bulk_command(bench, count, output)
    with (
        concurrent.futures.ThreadPoolExecutor(1) as thread,
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            silence_logs=logging.CRITICAL,
        ) as cluster,
    ):
        beam = ["--runner=DaskRunner", f"--dask_client_address={cluster.scheduler_address}"]
        running = thread.submit(run_program, [*command, *beam])
        while not (victim := _busy_worker(cluster, output)):
            if running.done():
                raise RuntimeError(f"No worker was killed: {running.result().stderr}")
            time.sleep(0.02)
        written = len(list(output.glob("part-*")))
        os.kill(victim, signal.SIGKILL)
        run = running.result()
    detail = f"a busy worker killed after {written} output file(s); {run.seconds:.1f} s"
    return compare_with_predict(bench, count, output, detail)


def _busy_worker(cluster: Any, output: Path) -> int | None:
    """The process id of a worker with a task in hand, once there is some output to double."""
    if not any(output.glob("part-*")):
        return None
    states = cluster.scheduler.workers
    busy = (w for w in cluster.workers.values() if states[w.worker_address].processing)
    return next((worker.pid for worker in busy), None)
