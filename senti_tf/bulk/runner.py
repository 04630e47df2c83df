"""Beam's options, with defaults that download nothing and open no port to the network."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any
from unittest import mock

import apache_beam as beam
import grpc
from apache_beam.options.pipeline_options import PipelineOptions, StandardOptions

from senti_tf.errors import UserError

_RUNNERS = {
    "direct": "FnApiRunner",  # Beam's own choice would download the Prism binary
    "dask": "apache_beam.runners.dask.dask_runner.DaskRunner",  # Beam has no short name for it
}


@contextlib.contextmanager
def running_pipeline(arguments: Sequence[str]) -> Iterator[beam.Pipeline]:
    """Runs the pipeline as the block ends, and waits for it."""
    named = PipelineOptions(list(arguments)).view_as(StandardOptions).runner
    runner = (named or "DirectRunner").lower().removesuffix("runner")
    defaults = []
    if runner in _RUNNERS:
        arguments = [*arguments, f"--runner={_RUNNERS[runner]}"]
    if runner.endswith("dask") and not any("--dask_npartitions" in given for given in arguments):
        defaults = ["--dask_partition_size=1"]  # else one worker takes 128 files
    try:
        pipeline = beam.Pipeline(options=PipelineOptions([*defaults, *arguments]))
    except ValueError as error:
        raise UserError(f"Beam refused its options: {error}") from None
    is_local = runner in ("direct", "fnapi")
    with _grpc_on_loopback() if is_local else contextlib.nullcontext(), pipeline:
        yield pipeline


def _grpc_on_loopback() -> contextlib.AbstractContextManager[Any]:
    """Beam's local runner talks to its workers on every interface, with no login or option."""
    create = grpc.server

    def loopback_server(*arguments: Any, **settings: Any) -> grpc.Server:
        server = create(*arguments, **settings)
        bind = server.add_insecure_port
        server.add_insecure_port = lambda address: bind(address.replace("[::]", "127.0.0.1"))
        return server

    return mock.patch.object(grpc, "server", loopback_server)
