"""The local server's settings."""

import dataclasses


@dataclasses.dataclass(frozen=True)
class ServerConfig:
    host: str = "127.0.0.1"
    port: int = 8501  # TF Serving's REST port
    name: str | None = None  # in the URL; by default the name of the model's base folder
    max_batch_size: int = 1024  # as in saved_models/batching_params.pbtxt
    max_body_bytes: int = 4 * 2**20
    max_queued_bytes: int = 8 * 2**20  # of large requests, and again of small ones
    timeout: float = 30  # seconds for a client to send its headers or body, or take its answer
