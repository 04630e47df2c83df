"""The files for TF Serving."""

import re
from pathlib import Path

import pytest
import requests
from google.protobuf import text_format
from google.protobuf.wrappers_pb2 import Int64Value

from senti_tf.server.config import ServerConfig

FOLDER = Path(__file__).parents[2] / "saved_models"


def mounted(path):
    return FOLDER / Path(path).relative_to("/models")


def test_models_config_lists_the_bundled_models():
    protos = pytest.importorskip("tensorflow_serving.config.model_server_config_pb2")
    config = text_format.Parse((FOLDER / "models.config").read_text(), protos.ModelServerConfig())
    models = config.model_config_list.config
    assert [model.name for model in models] == ["default", "fast"]
    for model in models:
        assert model.model_platform == "tensorflow"
        assert mounted(model.base_path).name == model.name
        assert list(mounted(model.base_path).glob("[0-9]*/saved_model.pb"))


def test_tf_serving_gives_metrics_where_the_local_server_does(url):
    """tensorflow-serving-api lacks the proto for this file."""
    config = (FOLDER / "monitoring.config").read_text()
    path = re.fullmatch(r'prometheus_config {\s+enable: true\s+path: "(.+)"\s+}\s', config)[1]
    assert requests.get(url + path).ok


def batching_parameters():
    """tensorflow-serving-api lacks BatchingParameters, whose four fields here are Int64Values."""
    fields = re.findall(r"(?m)^(\w+) \{(.*)\}$", (FOLDER / "batching_params.pbtxt").read_text())
    return {name: text_format.Parse(body, Int64Value()).value for name, body in fields}


def test_batching_takes_every_request_that_the_local_server_takes():
    values = batching_parameters()
    assert values.pop("max_batch_size") == ServerConfig.max_batch_size
    assert set(values) == {"batch_timeout_micros", "max_enqueued_batches", "num_batch_threads"}


def test_tf_serving_gets_threads_enough_to_fill_its_batch_queue():
    """A request holds a thread. With fewer, REST would queue large requests and never refuse."""
    threads = re.findall(
        r"--(?:rest_api_num|grpc_max)_threads=(\d+)", (FOLDER / "Dockerfile").read_text()
    )
    values = batching_parameters()
    room = values["max_enqueued_batches"] + values["num_batch_threads"]
    assert [int(count) > room for count in threads] == [True, True]


def test_the_dockerfile_names_files_that_exist():
    paths = re.findall(r'=(/models/[^"]+)"', (FOLDER / "Dockerfile").read_text())
    assert [mounted(path).is_file() for path in paths] == [True] * 3
