"""Runs a job's shards, with defaults that download nothing and open no port."""

import functools
import multiprocessing
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor

import apache_beam as beam
from apache_beam.options.pipeline_options import DirectOptions, PipelineOptions, StandardOptions

from senti_tf.bulk.job import BulkJob, Shard
from senti_tf.bulk.shard import score_shard
from senti_tf.errors import UserError

_RUNNERS = {
    "direct": "FnApiRunner",  # Beam's own choice would download the Prism binary
    "dask": "apache_beam.runners.dask.dask_runner.DaskRunner",  # Beam has no short name for it
}
# Beam would talk to its local workers on every network interface, with no login and no option.
_LOCAL_POOLS: dict[str, Callable[[int | None], Executor]] = {
    "multi_threading": ThreadPoolExecutor,
    "multi_processing": functools.partial(
        ProcessPoolExecutor, mp_context=multiprocessing.get_context("spawn")
    ),
}


def run_shards(shards: Sequence[Shard], job: BulkJob) -> None:
    arguments = list(job.beam_arguments)
    options = PipelineOptions(arguments)
    runner = (options.view_as(StandardOptions).runner or "direct").lower().removesuffix("runner")
    local = options.view_as(DirectOptions)
    if runner.endswith(("direct", "fnapi")) and local.direct_running_mode in _LOCAL_POOLS:
        with _LOCAL_POOLS[local.direct_running_mode](local.direct_num_workers or None) as pool:
            list(pool.map(functools.partial(score_shard, job=job), shards))
        return
    if runner in _RUNNERS:
        arguments.append(f"--runner={_RUNNERS[runner]}")
    if runner.endswith("dask") and not any("--dask_npartitions" in given for given in arguments):
        arguments.insert(0, "--dask_partition_size=1")  # else one worker takes 128 files
    try:
        pipeline = beam.Pipeline(options=PipelineOptions(arguments))
    except ValueError as error:
        raise UserError(f"Beam refused its options: {error}") from None
    with pipeline:
        _ = pipeline | beam.Create(shards) | beam.Map(score_shard, job)
