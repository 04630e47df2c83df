"""Serves a model with TF Serving's REST API and a try-it page.

Usage: senti-tf serve [--model=M] [--port=N]
"""

from absl import flags as absl_flags

import senti_tf
from senti_tf.cli.flags import define_language_flag, define_model_flag
from senti_tf.errors import UserError
from senti_tf.extras import require_extra
from senti_tf.server.config import ServerConfig


def define_flags(flags: absl_flags.FlagValues) -> None:
    define_model_flag(flags)
    define_language_flag(flags)
    absl_flags.DEFINE_string("host", ServerConfig.host, "The address to listen on.", flags)
    absl_flags.DEFINE_string(
        "name", None, "The model's name in the URL. By default, its folder's.", flags
    )
    for name, least, most, meaning in [
        ("port", 0, 65535, "The port to listen on; 0 picks a free one."),
        ("max_batch_size", 1, None, "The most texts in one request."),
        ("max_body_bytes", 1, None, "The largest request body."),
        ("max_queued_bytes", 1, None, "A request that would take the queue past this gets 503."),
        ("timeout", 1, None, "The seconds after which a stalled or idle client is dropped."),
    ]:
        absl_flags.DEFINE_integer(name, getattr(ServerConfig, name), meaning, least, most, flags)


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    if arguments:
        raise UserError(f'serve takes only flags, not "{arguments[0]}". Name a model with --model.')
    require_extra("serve", "aiohttp", "orjson")
    from senti_tf.server.app import serve

    config = ServerConfig(
        flags.host,
        flags.port,
        flags.name,
        flags.max_batch_size,
        flags.max_body_bytes,
        flags.max_queued_bytes,
        flags.timeout,
    )
    serve(senti_tf.load(flags.model, any_language=flags.any_language), config)
