"""A SavedModel in a TensorFlow session, called by signature as TF Serving calls it."""

import copy
import ctypes
import functools
import os
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

# TensorBoard's copies of TensorFlow's protos, since TensorFlow's own import all its Python.
from tensorboard.compat.proto.config_pb2 import ConfigProto, RunOptions
from tensorboard.compat.proto.meta_graph_pb2 import MetaGraphDef, TensorInfo

from senti_tf.inference import c_api, host_process
from senti_tf.inference.strings import Strings

Outputs = dict[str, NDArray[Any]]

_TF_STRING = np.dtype("V24")
_DTYPES = {
    c_api.TF_FLOAT: np.dtype("f4"),
    c_api.TF_INT8: np.dtype("i1"),
    c_api.TF_BOOL: np.dtype("?"),
    c_api.TF_STRING: _TF_STRING,
}
_NO_POOL = RunOptions(inter_op_thread_pool=-1).SerializeToString()
_ON_CALLERS_THREAD = c_api.Buffer(_NO_POOL, len(_NO_POOL))

_c_api = functools.cache(c_api.CApi)


def _config(threads: int) -> bytes:
    config = ConfigProto(
        # The graph runs slices of a batch side by side; splitting each op as well only adds waits.
        intra_op_parallelism_threads=1,
        inter_op_parallelism_threads=threads,
        use_per_session_threads=True,
        device_filters=["/device:CPU:*"],  # so that no GPU driver is even started
        device_count={"GPU": 0},
    )
    # The few ops around the slices then run in order on the caller's thread, at less cost each.
    config.experimental.executor_type = "SINGLE_THREADED_EXECUTOR"
    # The exporter has simplified the graph, so rewriting it would only delay the first answer.
    config.graph_options.rewrite_options.disable_meta_optimizer = True
    config.graph_options.optimizer_options.do_function_inlining = True
    return config.SerializeToString()


def _load(api: c_api.CApi, folder: Path, threads: int) -> tuple[int, int, bytes]:
    """Gives the session, its graph and its serialised MetaGraphDef."""
    config, tags = _config(threads), (ctypes.c_char_p * 1)(b"serve")
    options, graph, meta_graph = api.new_session_options(), api.new_graph(), api.new_buffer()
    try:
        api.call(api.set_config, options, config, len(config))
        with host_process.own_intra_op_pool(api.shares_intra_op_pool):
            session = api.call(
                api.load_session, options, None, os.fsencode(folder), tags, 1, graph, meta_graph
            )
        return session, graph, meta_graph.contents.read()
    except RuntimeError:
        api.delete_graph(graph)
        raise
    finally:
        api.delete_session_options(options)
        api.delete_buffer(meta_graph)


def _row_type(info: TensorInfo) -> np.dtype[Any]:
    """Every input and output has a row for each text, as TF Serving's batching demands."""
    return np.dtype((_DTYPES[info.dtype], tuple(dim.size for dim in info.tensor_shape.dim[1:])))


class _Tensors:
    """A signature's inputs or outputs, in the form that `TF_SessionRun` takes."""

    def __init__(self, api: c_api.CApi, graph: int, infos: Mapping[str, TensorInfo]) -> None:
        self.names = list(infos)
        self.row_types = list(map(_row_type, infos.values()))
        self.places = (c_api.Output * len(infos))()
        for place, info in zip(self.places, infos.values(), strict=True):
            operation, index = info.name.rsplit(":", 1)
            place.oper, place.index = api.operation_by_name(graph, operation.encode()), int(index)
            if not place.oper:
                raise RuntimeError(f"The graph has no operation {operation}.")


class Session:
    """Any number of threads may call `run` at once. TensorFlow's failures are RuntimeErrors."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._process = os.getpid()
        with host_process.left_undisturbed():
            api = self._api = _c_api()
            self._session, self._graph, meta_graph = _load(api, folder, threads)
        host_process.reuse_large_buffers()
        # Not at exit, when a daemon thread may still be running the model.
        weakref.finalize(self, _delete, api, self._session, self._graph, os.getpid()).atexit = False
        definitions = MetaGraphDef.FromString(meta_graph).signature_def
        # Copies, since a part of a message keeps the whole graph in memory.
        public = (name for name in definitions if not name.startswith("__"))
        self.signatures = {name: copy.deepcopy(definitions[name]) for name in public}
        self._prepared: dict[tuple[str, str], tuple[_Tensors, _Tensors]] = {}

    @property
    def has_threads(self) -> bool:
        """False in a forked child, which inherits the session but none of its threads."""
        return os.getpid() == self._process

    def run(
        self, signature: str, columns: Mapping[str, Strings], skip: str, inline: bool
    ) -> Outputs:
        """Gives every output but `skip`. An `inline` run uses only the caller's thread."""
        if (signature, skip) not in self._prepared:
            self._prepare(signature, skip)
        return self._run(*self._prepared[signature, skip], columns, inline)

    def _run(
        self, feeds: _Tensors, fetches: _Tensors, columns: Mapping[str, Strings], inline: bool
    ) -> Outputs:
        api = self._api
        fed = (ctypes.c_void_p * len(feeds.names))()
        fetched = (ctypes.c_void_p * len(fetches.names))()
        with host_process.no_fork:
            try:
                fed[:] = [self._string_tensor(columns[name]) for name in feeds.names]
                api.call(
                    api.session_run,
                    *(self._session, _ON_CALLERS_THREAD if inline else None),
                    *(feeds.places, fed, len(fed)),
                    *(fetches.places, fetched, len(fetched)),
                    *(None, 0, None),
                )
                arrays = map(self._array, fetched[:], fetches.row_types)
                return dict(zip(fetches.names, arrays, strict=True))
            finally:
                for tensor in fed[:] + fetched[:]:
                    api.delete_tensor(tensor)

    def variable(self, name: str, dtype: int = c_api.TF_FLOAT) -> NDArray[Any]:
        """Its value, flattened."""
        info = TensorInfo(name=f"{name}/Read/ReadVariableOp:0", dtype=dtype)
        info.tensor_shape.dim.add(size=-1)
        feeds, fetches = (_Tensors(self._api, self._graph, infos) for infos in ({}, {"": info}))
        return self._run(feeds, fetches, {}, inline=True)[""]

    def _prepare(self, signature: str, skip: str) -> None:
        definition = self.signatures[signature]
        wanted = sorted(definition.outputs.keys() - {skip})
        feeds = _Tensors(self._api, self._graph, definition.inputs)
        fetches = _Tensors(self._api, self._graph, {n: definition.outputs[n] for n in wanted})
        with host_process.left_undisturbed():  # The first run builds the kernels, and logs notes.
            self._run(feeds, fetches, dict.fromkeys(feeds.names, Strings.from_bytes([])), True)
        self._prepared[signature, skip] = feeds, fetches

    def _string_tensor(self, strings: Strings) -> int:
        cells = strings.cells.tobytes()
        rows = ctypes.c_int64(len(strings))
        tensor = self._api.allocate_tensor(c_api.TF_STRING, rows, 1, len(cells))
        ctypes.memmove(self._api.tensor_data(tensor), cells, len(cells))
        return tensor

    def _array(self, tensor: int | None, row_type: np.dtype[Any]) -> NDArray[Any]:
        address = self._api.tensor_data(tensor) or 0
        content = bytearray(ctypes.string_at(address, self._api.tensor_byte_size(tensor)))
        rows = np.frombuffer(content, row_type)
        return self._strings(rows.tolist(), address) if row_type == _TF_STRING else rows

    def _strings(self, cells: list[bytes], address: int) -> NDArray[np.object_]:
        """Labels repeat, so each distinct TF_TString is read once."""
        addresses = {cell: address + row * len(cell) for row, cell in enumerate(cells)}
        strings = {
            cell: ctypes.string_at(self._api.string_data(at), self._api.string_size(at))
            for cell, at in addresses.items()
        }
        return np.fromiter(map(strings.get, cells), object, len(cells))


def _delete(api: c_api.CApi, session: int, graph: int, process: int) -> None:
    if os.getpid() == process:  # A forked child would wait for ever for the threads to end.
        with host_process.left_undisturbed():
            api.call(api.delete_session, session)
            api.delete_graph(graph)
