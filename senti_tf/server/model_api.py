"""TF Serving's REST predict, status and metadata endpoints, for one version of one model."""

from __future__ import annotations

from typing import TYPE_CHECKING

from aiohttp import web
from google.protobuf import json_format

from senti_tf.server import rest_format
from senti_tf.server.config import ServerConfig
from senti_tf.server.guards import json_response
from senti_tf.server.intake import Intake
from senti_tf.server.monitoring import Monitor
from senti_tf.server.scheduler import Scheduler

if TYPE_CHECKING:
    from senti_tf.inference.predictor import Predictor


class ModelApi:
    def __init__(
        self, model: Predictor, name: str, config: ServerConfig, intake: Intake, monitor: Monitor
    ) -> None:
        self._model = model
        self._name = name
        self._intake = intake
        self._monitor = monitor
        self._version = str(model.version)
        self._max_batch_size = config.max_batch_size
        self._input_names = {
            signature: sorted(definition.inputs)
            for signature, definition in model.signatures.items()
        }
        self._scheduler = Scheduler(self._run, model.signatures, config.max_batch_size)

    def routes(self) -> list[web.RouteDef]:
        latest = "/v1/models/{name:[^/:]+}"
        return [
            route
            for stem in (latest, latest + r"/versions/{version:\d+}")
            for route in (
                web.post(f"{stem}:predict", self._predict),
                web.get(f"{stem}/metadata", self._metadata),
                web.get(stem, self._status),
            )
        ]

    async def _predict(self, request: web.Request) -> web.Response:
        self._require_this_model(request)
        async with self._intake.body(request) as body:
            asked = rest_format.parse_request(body, self._input_names, self._max_batch_size)
            outputs = await self._scheduler.answer(asked.signature, asked.inputs, len(body))
        return json_response(rest_format.format_response(outputs, asked.by_row))

    async def _status(self, request: web.Request) -> web.Response:
        self._require_this_model(request)
        version = {
            "version": self._version,
            "state": "AVAILABLE",
            "status": {"error_code": "OK", "error_message": ""},
        }
        return json_response({"model_version_status": [version]})

    async def _metadata(self, request: web.Request) -> web.Response:
        self._require_this_model(request)
        signatures = {
            name: json_format.MessageToDict(
                definition,
                preserving_proto_field_name=True,
                always_print_fields_with_no_presence=True,
            )
            for name, definition in self._model.signatures.items()
        }
        return json_response(
            {
                "model_spec": {"name": self._name, "signature_name": "", "version": self._version},
                "metadata": {
                    "signature_def": {"signature_def": signatures},
                    "classes": self._model.classes,  # in the order of `probabilities`
                },
            }
        )

    def _require_this_model(self, request: web.Request) -> None:
        name, version = request.match_info["name"], request.match_info.get("version")
        if name != self._name or version not in (None, self._version):
            wanted = f"Specific({name}, {version})" if version else f"Latest({name})"
            raise web.HTTPNotFound(
                text=f"Servable not found for request: {wanted}. "
                f"This server has /v1/models/{self._name}/versions/{self._version}."
            )

    def _run(self, signature: str, inputs: rest_format.Columns) -> rest_format.Columns:
        with self._monitor.scoring(len(inputs["text"])):
            outputs = self._model.run(signature, inputs)
        return {
            name: [text.decode() for text in values] if values.dtype == object else values.tolist()
            for name, values in outputs.items()
        }
