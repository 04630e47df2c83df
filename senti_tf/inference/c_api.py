"""The part of TensorFlow's C API that runs a SavedModel, from the libraries in its wheel.

They load far faster than `import tensorflow`. The names and types are those of
`tensorflow/c/c_api.h`.
"""

import contextlib
import ctypes
import importlib.util
import os
import sys
from ctypes import POINTER, c_char_p, c_int, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any

from senti_tf.errors import UserError

# Inside the `tensorflow` package. On Windows, tensorflow_cc.2.dll is there but holds nothing.
_LIBRARIES = {
    "linux": ["libtensorflow_framework.so.2", "libtensorflow_cc.so.2"],
    "darwin": ["libtensorflow_framework.2.dylib", "libtensorflow_cc.2.dylib"],
    "win32": ["python/_pywrap_tensorflow_common.dll"],
}
_REMEDY = 'Install TensorFlow\'s own wheel: pip install --force-reinstall "tensorflow==2.22.*"'

# tensorflow::LocalDevice::use_global_threadpool_, the one name here that is not of the C API.
_SHARES_POOL = "_ZN10tensorflow11LocalDevice22use_global_threadpool_E"

TF_FLOAT, TF_INT8, TF_STRING, TF_BOOL = 1, 6, 7, 10


class Buffer(ctypes.Structure):
    _fields_ = (("data", c_char_p), ("length", c_size_t), ("data_deallocator", c_void_p))

    def read(self) -> bytes:
        return ctypes.string_at(c_void_p.from_buffer(self).value or 0, self.length)


class Output(ctypes.Structure):
    """One output of one operation in a graph."""

    _fields_ = (("oper", c_void_p), ("index", c_int))


class CApi:
    """Statuses, options, graphs, sessions and tensors are opaque, so each is a bare address."""

    def __init__(self) -> None:
        libraries = _open_libraries()

        def bind(name: str, returns: Any, *takes: Any, slow: bool = False) -> Any:
            """Only a slow call lets go of the GIL: winning it back can take milliseconds."""
            prototype = ctypes.CFUNCTYPE if slow else ctypes.PYFUNCTYPE
            for library in libraries:
                if hasattr(library, name):
                    return prototype(returns, *takes)((name, library))
            raise UserError(f"TensorFlow's libraries lack the function {name}. {_REMEDY}")

        status = options = graph = session = tensor = operation = string = c_void_p
        buffer, outputs, pointers = POINTER(Buffer), POINTER(Output), POINTER(c_void_p)

        self.new_status = bind("TF_NewStatus", status)
        self.get_code = bind("TF_GetCode", c_int, status)
        self.message = bind("TF_Message", c_char_p, status)
        self.delete_status = bind("TF_DeleteStatus", None, status)

        self.new_buffer = bind("TF_NewBuffer", buffer)
        self.delete_buffer = bind("TF_DeleteBuffer", None, buffer)

        self.new_session_options = bind("TF_NewSessionOptions", options)
        self.set_config = bind("TF_SetConfig", None, options, c_char_p, c_size_t, status)
        self.delete_session_options = bind("TF_DeleteSessionOptions", None, options)

        self.new_graph = bind("TF_NewGraph", graph)
        self.operation_by_name = bind("TF_GraphOperationByName", operation, graph, c_char_p)
        self.delete_graph = bind("TF_DeleteGraph", None, graph)

        self.load_session = bind(
            "TF_LoadSessionFromSavedModel",
            session,
            *(options, buffer, c_char_p),  # session options, run options, folder
            *(POINTER(c_char_p), c_int),  # tags
            *(graph, buffer, status),  # filled in: the graph and the MetaGraphDef
            slow=True,
        )
        self.session_run = bind(
            "TF_SessionRun",
            None,
            *(session, buffer),  # the buffer holds the run options
            *(outputs, pointers, c_int),  # feeds
            *(outputs, pointers, c_int),  # fetches
            *(pointers, c_int, buffer, status),  # targets and run metadata, both unused
            slow=True,
        )
        self.delete_session = bind("TF_DeleteSession", None, session, status, slow=True)

        self.allocate_tensor = bind(
            "TF_AllocateTensor", tensor, c_int, POINTER(c_int64), c_int, c_size_t
        )
        self.tensor_data = bind("TF_TensorData", c_void_p, tensor)
        self.tensor_byte_size = bind("TF_TensorByteSize", c_size_t, tensor)
        self.delete_tensor = bind("TF_DeleteTensor", None, tensor)

        self.string_data = bind("TF_StringGetDataPointer", c_void_p, string)
        self.string_size = bind("TF_StringGetSize", c_size_t, string)

        self.shares_intra_op_pool: ctypes.c_bool | None = None
        with contextlib.suppress(ValueError):
            self.shares_intra_op_pool = ctypes.c_bool.in_dll(libraries[0], _SHARES_POOL)

    def call(self, function: Any, *arguments: Any) -> Any:
        """Calls a function whose last argument is a status, and raises if that is not OK."""
        status = self.new_status()
        try:
            returned = function(*arguments, status)
            if self.get_code(status):
                raise RuntimeError(self.message(status).decode(errors="replace"))
            return returned
        finally:
            self.delete_status(status)


def _open_libraries() -> list[ctypes.CDLL]:
    spec = importlib.util.find_spec("tensorflow")  # which does not import it
    if spec is None or spec.origin is None:
        raise UserError(f"TensorFlow is not installed. {_REMEDY}")
    libraries = []
    for name in _LIBRARIES.get(sys.platform, _LIBRARIES["linux"]):
        path = Path(spec.origin).parent / name
        if sys.platform == "linux":
            # CDLL would look up every symbol at once, which is a third of the time to open them.
            ctypes.CDLL(None).dlopen(os.fsencode(path), os.RTLD_LAZY)
        try:
            libraries.append(ctypes.CDLL(str(path)))
        except OSError as error:
            raise UserError(f"Cannot open {path} ({error}). {_REMEDY}") from None
    return libraries
