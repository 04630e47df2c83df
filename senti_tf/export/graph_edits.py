"""Changes to the saved graph that TensorFlow's exporter has no option for."""

import hashlib
from pathlib import Path
from typing import Any

from tensorflow.core.protobuf import config_pb2, saved_model_pb2
from tensorflow.python.framework.meta_graph import strip_graph_default_valued_attrs
from tensorflow.python.grappler import tf_optimizer


def _simplify_functions(meta_graph: Any) -> None:
    """Folds constants and merges repeats once, here, so that loading has half as much to read."""
    options = config_pb2.ConfigProto()
    rewriting = options.graph_options.rewrite_options
    rewriting.optimizers.extend(["constfold", "common_subgraph_elimination", "dependency"])
    simplified = tf_optimizer.OptimizeGraph(options, meta_graph, verbose=False).library
    by_name = {function.signature.name: function for function in simplified.function}
    for function in meta_graph.graph_def.library.function:
        name = function.signature.name
        if "score_slice" in name or "_body_" in name:
            function.CopyFrom(by_name[name])
            # A loader infers the shapes again, and would hold several copies of these notes.
            for node in function.node_def:
                node.attr.pop("_output_shapes", None)
    # TF Serving trails the library, and refuses a newer attribute even at its default value.
    strip_graph_default_valued_attrs(meta_graph)


def _run_slices_in_order(node: Any) -> None:
    """Keeps each slice on one thread, which lowers an op's fixed cost and leaves the cache warm.

    That executor runs a loop only as the `While` op, not taken apart.
    """
    if node.op == "MapDefun":
        node.attr["f"].func.attr["_executor"].s = b"SINGLE_THREADED_EXECUTOR"
    node.attr.pop("_lower_using_switch_merge", None)


def _hide_training_path(node: Any) -> None:
    """A table is named after its file's full path, which a shared model should not give away."""
    if node.op == "HashTableV2":
        name = node.attr["shared_name"]
        name.s = hashlib.sha256(name.s).hexdigest().encode()


def edit_saved_graph(folder: Path) -> None:
    path = folder / "saved_model.pb"
    saved = saved_model_pb2.SavedModel.FromString(path.read_bytes())
    _simplify_functions(saved.meta_graphs[0])
    graph = saved.meta_graphs[0].graph_def
    functions = graph.library.function
    nodes = [*graph.node, *(node for function in functions for node in function.node_def)]
    for node in nodes:
        _run_slices_in_order(node)
        _hide_training_path(node)
    path.write_bytes(saved.SerializeToString(deterministic=True))
