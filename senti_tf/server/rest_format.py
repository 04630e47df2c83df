"""The JSON bodies of TF Serving's REST predict API, for signatures whose inputs are strings."""

import base64
import dataclasses
import json
import reprlib
from collections.abc import Mapping, Sequence
from typing import Any

import orjson

from senti_tf.errors import UserError

Columns = dict[str, list[Any]]


@dataclasses.dataclass(frozen=True)
class PredictRequest:
    signature: str
    inputs: Columns
    by_row: bool  # "instances" is answered row by row, "inputs" column by column


def _parse_json(body: bytearray) -> Any:
    try:
        return orjson.loads(body)
    except orjson.JSONDecodeError:
        # A text cut in the middle of an emoji ends in a lone surrogate, which only `json` takes.
        # It becomes "?", as in the Python API.
        return orjson.loads(
            json.dumps(json.loads(body), ensure_ascii=False).encode(errors="replace")
        )


def parse_object(body: bytearray) -> dict[str, Any]:
    try:
        parsed = _parse_json(body)
    except (ValueError, RecursionError) as error:
        raise UserError(f"The body is not valid JSON: {error}.") from None
    if not isinstance(parsed, dict):
        raise UserError("The body must be a JSON object.")
    return parsed


def parse_request(
    body: bytearray, input_names: Mapping[str, Sequence[str]], max_batch_size: int
) -> PredictRequest:
    """`input_names` lists each signature's inputs."""
    request = parse_object(body)
    signature = request.get("signature_name", "")
    if signature == "":
        signature = "serving_default"
    if not isinstance(signature, str) or signature not in input_names:
        raise UserError(
            f"Serving signature name: {reprlib.repr(signature)} not found in signature def. "
            f"Use one of: {', '.join(sorted(input_names))}."
        )
    by_row = "instances" in request
    if by_row == ("inputs" in request):
        raise UserError('Give either "instances" or "inputs", as in {"instances": ["a text"]}.')

    names = input_names[signature]
    if by_row:
        columns = _transpose(_batch(request["instances"], "instances", max_batch_size), names)
    else:
        columns = _named(_without_extra_keys(request["inputs"], input_names), names, "inputs")
    inputs = {name: _strings(_batch(columns[name], name, max_batch_size), name) for name in names}
    if len({len(values) for values in inputs.values()}) > 1:
        sizes = ", ".join(f"{name} has {len(values)}" for name, values in inputs.items())
        raise UserError(f"Every input needs the same number of values, but {sizes}.")
    return PredictRequest(signature, inputs, by_row)


def format_response(outputs: Columns, by_row: bool) -> dict[str, Any]:
    key = "predictions" if by_row else "outputs"
    if len(outputs) == 1:  # a lone output loses its name
        return {key: next(iter(outputs.values()))}
    if not by_row:
        return {key: outputs}
    rows = zip(*outputs.values(), strict=True)
    return {key: [dict(zip(outputs, row, strict=False)) for row in rows]}


def _batch(values: Any, place: str, max_batch_size: int) -> list[Any]:
    if not isinstance(values, list) or not values:
        raise UserError(f'"{place}" must be a list with at least one value.')
    if len(values) > max_batch_size:
        raise UserError(
            f'"{place}" has {len(values)} values and the limit is {max_batch_size}. '
            "Send smaller batches, or raise --max_batch_size."
        )
    return values


def _transpose(instances: list[Any], names: Sequence[str]) -> Columns:
    if len(names) == 1 and not _has_names(instances[0]):
        return {names[0]: instances}
    rows = [_named(row, names, f"instances[{index}]") for index, row in enumerate(instances)]
    return {name: [row[name] for row in rows] for name in names}


def _without_extra_keys(inputs: Any, input_names: Mapping[str, Sequence[str]]) -> Any:
    """TF Serving ignores them. Another signature's input stays, and so is refused: to ignore a
    topic would give the overall sentiment in its place."""
    if not _has_names(inputs):
        return inputs
    known = {name for names in input_names.values() for name in names}
    return {name: values for name, values in inputs.items() if name in known}


def _named(value: Any, names: Sequence[str], place: str) -> dict[str, Any]:
    """A bare value is allowed only when the signature has one input."""
    if not _has_names(value) and len(names) == 1:
        return {names[0]: value}
    if not _has_names(value) or value.keys() != set(names):
        raise UserError(
            f"{place} must be an object with exactly these keys: {', '.join(names)}. "
            'For other inputs, set "signature_name".'
        )
    return value


def _has_names(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() != {"b64"}


def _strings(values: list[Any], name: str) -> list[str | bytes]:
    return [
        value if isinstance(value, str) else _from_base64(value, f"{name}[{index}]")
        for index, value in enumerate(values)
    ]


def _from_base64(value: Any, place: str) -> bytes:
    try:
        encoded = value["b64"]
        return base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
    except (TypeError, KeyError, ValueError):
        raise UserError(f'{place} must be a string or {{"b64": "<base64>"}}.') from None
