"""Removes what TensorFlow's exporter adds and a graph that only reads has no use for."""

from pathlib import Path
from typing import Any

from tensorflow.core.protobuf import saved_model_pb2


def _free_iterations(body: Any) -> None:
    """Each turn of a loop is made to wait for the last one's table look-ups, as if they wrote."""
    barriers = {f"^{node.name}" for node in body.node_def if node.op == "NoOp"}
    for node in body.node_def:
        node.input[:] = [name for name in node.input if name not in barriers]
    body.control_ret.clear()
    del body.signature.control_output[:]


def _suit_old_servers(node: Any) -> None:
    """An op that saves memory while saving, and a name for debugging, are all that they lack."""
    if node.op == "DisableCopyOnRead":
        node.op = "NoOp"
        node.attr.clear()
        node.input[:] = [name for name in node.input if name.startswith("^")]
    if node.op == "VarHandleOp":
        node.attr.pop("debug_name", None)


def edit_saved_graph(folder: Path) -> None:
    path = folder / "saved_model.pb"
    saved = saved_model_pb2.SavedModel.FromString(path.read_bytes())
    graph = saved.meta_graphs[0].graph_def
    functions = graph.library.function
    nodes = [*graph.node, *(node for function in functions for node in function.node_def)]
    bodies = {node.attr["body"].func.name for node in nodes if node.op == "While"}
    for function in functions:
        if function.signature.name in bodies:
            _free_iterations(function)
    for node in nodes:
        _suit_old_servers(node)
    path.write_bytes(saved.SerializeToString(deterministic=True))
