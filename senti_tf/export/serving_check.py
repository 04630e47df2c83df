"""Holds a SavedModel to what TF Serving needs. Run by path, in a process without senti_tf:

    python -P serving_check.py MODEL_FOLDER EXPECTED.json

Exits with a message at the first fault.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow_serving.apis import prediction_log_pb2

TOLERANCE = 1e-5
# Long-standing core CPU ops. A server trails the library and has no XLA or Python.
# `If` and `StatelessIf` must stay out, since they hang inside a slice.
ALLOWED_OPS = frozenset(
    [
        "Abs",
        "Add",
        "AddN",
        "AddV2",
        "All",
        "Any",
        "ArgMax",
        "ArgMin",
        "AssignVariableOp",
        "AvgPool",
        "BatchMatMul",
        "BatchMatMulV2",
        "BatchToSpaceND",
        "BiasAdd",
        "BitwiseAnd",
        "BitwiseOr",
        "BroadcastTo",
        "Cast",
        "Ceil",
        "ConcatV2",
        "Const",
        "Conv2D",
        "Cos",
        "Cumsum",
        "DecodePaddedRaw",
        "DepthwiseConv2dNative",
        "DisableCopyOnRead",
        "Div",
        "DivNoNan",
        "Einsum",
        "Elu",
        "Equal",
        "Erf",
        "Erfc",
        "Exp",
        "ExpandDims",
        "Fill",
        "Floor",
        "FloorDiv",
        "FloorMod",
        "GatherNd",
        "GatherV2",
        "Greater",
        "GreaterEqual",
        "HashTableV2",
        "Identity",
        "IdentityN",
        "InitializeTableFromTextFileV2",
        "InvertPermutation",
        "LeakyRelu",
        "Less",
        "LessEqual",
        "Log",
        "Log1p",
        "LogSoftmax",
        "LogicalAnd",
        "LogicalNot",
        "LogicalOr",
        "LookupTableFindV2",
        "LookupTableImportV2",
        "LowerBound",
        "MapDefun",
        "MatMul",
        "MatrixBandPart",
        "Max",
        "MaxPool",
        "Maximum",
        "Mean",
        "MergeV2Checkpoints",
        "Min",
        "Minimum",
        "Mul",
        "Neg",
        "NoOp",
        "NotEqual",
        "OneHot",
        "OnesLike",
        "Pack",
        "Pad",
        "PadV2",
        "PartitionedCall",
        "Placeholder",
        "Pow",
        "Prod",
        "RaggedRange",
        "Range",
        "Rank",
        "ReadVariableOp",
        "RealDiv",
        "Reciprocal",
        "ReduceJoin",
        "Relu",
        "Relu6",
        "Reshape",
        "ResourceGather",
        "RestoreV2",
        "ReverseSequence",
        "ReverseV2",
        "RightShift",
        "Round",
        "Rsqrt",
        "SaveV2",
        "SegmentMax",
        "SegmentSum",
        "Select",
        "SelectV2",
        "Selu",
        "Shape",
        "ShardedFilename",
        "Sigmoid",
        "Sign",
        "Sin",
        "Size",
        "Slice",
        "Softmax",
        "Softplus",
        "Softsign",
        "SpaceToBatchND",
        "SparseSegmentSum",
        "SparseSegmentSumWithNumSegments",
        "Split",
        "SplitV",
        "Sqrt",
        "Square",
        "SquaredDifference",
        "Squeeze",
        "StatefulPartitionedCall",
        "StatelessWhile",
        "StaticRegexFullMatch",
        "StaticRegexReplace",
        "StopGradient",
        "StridedSlice",
        "StringJoin",
        "StringLength",
        "StringLower",
        "StringSplit",
        "StringToHashBucketFast",
        "Sub",
        "Substr",
        "Sum",
        "Tanh",
        "TensorListConcatV2",
        "TensorListFromTensor",
        "TensorListGetItem",
        "TensorListLength",
        "TensorListReserve",
        "TensorListSetItem",
        "TensorListSplit",
        "TensorListStack",
        "TensorScatterUpdate",
        "Tile",
        "TopKV2",
        "Transpose",
        "UnicodeDecode",
        "UnicodeEncode",
        "UnicodeTranscode",
        "Unique",
        "Unpack",
        "UnsortedSegmentJoin",
        "UnsortedSegmentMax",
        "UnsortedSegmentSum",
        "UpperBound",
        "VarHandleOp",
        "VarIsInitializedOp",
        "Where",
        "While",
        "ZerosLike",
    ]
)


def require(condition: object, fault: str) -> None:
    if not condition:
        sys.exit(fault)


def check_graph(graph: Any) -> None:
    functions = graph.graph_def.library.function
    nodes = [*graph.graph_def.node, *(node for function in functions for node in function.node_def)]
    foreign = {node.op for node in nodes} - ALLOWED_OPS
    require(not foreign, f"ops outside the allow-list: {' '.join(sorted(foreign))}")
    for name, signature in graph.signature_def.items():
        if not name.startswith("__"):
            for key, spec in [*signature.inputs.items(), *signature.outputs.items()]:
                dims = [dim.size for dim in spec.tensor_shape.dim]
                require(dims[:1] == [-1], f"{name}/{key} lacks the batch as dimension 0")
                require(spec.dtype not in (tf.half, tf.bfloat16), f"{name}/{key} is 16-bit")


def check(folder: Path, expected: dict[str, Any]) -> None:
    session = tf.compat.v1.Session(graph=tf.Graph())
    with session.graph.as_default():
        graph = tf.compat.v1.saved_model.load(session, ["serve"], str(folder))
    check_graph(graph)

    def call(name: str, inputs: dict[str, Any]) -> dict[str, Any]:
        signature = graph.signature_def[name]
        outputs = session.run(
            {key: spec.name for key, spec in signature.outputs.items()},
            {spec.name: inputs[key] for key, spec in signature.inputs.items()},
        )
        for key, values in outputs.items():
            require(len(values) == len(inputs["text"]), f"{name}/{key} is not one row a text")
            require(values.dtype.kind != "f" or np.isfinite(values).all(), f"{name}/{key} has NaN")
        return outputs

    warmup = list(tf.data.TFRecordDataset(str(folder / "assets.extra/tf_serving_warmup_requests")))
    require(0 < len(warmup) <= 1000, f"there are {len(warmup)} warm-up requests")
    for record in warmup:
        request = prediction_log_pb2.PredictionLog.FromString(record.numpy()).predict_log.request
        inputs = {key: tf.make_ndarray(tensor) for key, tensor in request.inputs.items()}
        call(request.model_spec.signature_name, inputs)

    for name, case in expected.items():
        columns = case["inputs"].items()
        together = call(name, case["inputs"])["probabilities"]
        gap = np.abs(together - case["probabilities"]).max()
        require(gap <= TOLERANCE, f"{name} differs from the trained models by {gap:.2g}")
        for row in range(min(10, len(together))):
            alone = call(name, {key: values[row : row + 1] for key, values in columns})
            gap = np.abs(alone["probabilities"] - together[row]).max()
            require(gap <= TOLERANCE, f"{name} changes with the batch by {gap:.2g}")


if __name__ == "__main__":
    check(Path(sys.argv[1]), json.loads(Path(sys.argv[2]).read_text()))
    require("senti_tf" not in sys.modules, "the model needed senti_tf to run")
