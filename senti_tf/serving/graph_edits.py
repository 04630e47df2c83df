"""Changes to the saved graph that TensorFlow's exporter has no option for."""

import hashlib
from pathlib import Path
from typing import Any

from tensorflow.core.protobuf import saved_model_pb2

# TensorFlow 2.9's. Under 2.0 the lanes' executor hangs in a loop, so old servers must refuse.
_OLDEST_GRAPH_VERSION = 1087


def _free_calls(function: Any) -> None:
    """Each call is made to wait for the one before, as if a table look-up were a write."""
    calls = [node for node in function.node_def if node.op == "StatefulPartitionedCall"]
    waits = {f"^{call.name}" for call in calls}
    for call in calls:
        call.input[:] = [name for name in call.input if name not in waits]


def _run_lanes_in_order(node: Any) -> None:
    """Keeps each lane on one thread, which lowers an op's fixed cost and leaves the cache warm.

    That executor runs a loop only as the `While` op, not taken apart, and so on one device.
    """
    is_lane = node.op == "StatefulPartitionedCall" and "_lane_" in node.attr["f"].func.name
    if is_lane:
        node.attr["executor_type"].s = b"SINGLE_THREADED_EXECUTOR"
    if is_lane or node.op in ("While", "StatelessWhile"):
        node.attr.pop("_lower_using_switch_merge", None)
        node.device = "/device:CPU:0"


def _suit_old_servers(node: Any) -> None:
    """An op that saves memory while saving, and a name for debugging, are all that they lack."""
    if node.op == "DisableCopyOnRead":
        node.op = "NoOp"
        node.attr.clear()
        node.input[:] = [name for name in node.input if name.startswith("^")]
    if node.op == "VarHandleOp":
        node.attr.pop("debug_name", None)


def _hide_training_path(node: Any) -> None:
    """A table is named after its file's full path, which a shared model should not give away."""
    if node.op == "HashTableV2":
        name = node.attr["shared_name"]
        name.s = hashlib.sha256(name.s).hexdigest().encode()


def edit_saved_graph(folder: Path) -> None:
    path = folder / "saved_model.pb"
    saved = saved_model_pb2.SavedModel.FromString(path.read_bytes())
    graph = saved.meta_graphs[0].graph_def
    graph.versions.min_consumer = _OLDEST_GRAPH_VERSION
    functions = graph.library.function
    nodes = [*graph.node, *(node for function in functions for node in function.node_def)]
    for function in functions:
        _free_calls(function)
    for node in nodes:
        _run_lanes_in_order(node)
        _suit_old_servers(node)
        _hide_training_path(node)
    path.write_bytes(saved.SerializeToString(deterministic=True))
