"""The try-it page, and the two endpoints that only it uses."""

from __future__ import annotations

import asyncio
import functools
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aiohttp import web

from senti_tf.errors import UserError
from senti_tf.inference.result import LITTLE_KNOWN, Result
from senti_tf.reports import members
from senti_tf.reports.effects import pieces
from senti_tf.server.guards import json_response
from senti_tf.server.intake import Intake
from senti_tf.server.rest_format import parse_object
from senti_tf.text.patterns import MAX_CHARACTERS, MAX_TOPIC_CHARACTERS

if TYPE_CHECKING:
    from senti_tf.inference.predictor import Predictor

# Explaining scores a text twice per word and topic, so the page takes less than the API does.
MAX_TOPICS = 5
MAX_WAITING = 16

_PAGE = Path(__file__).with_name("page")
_ONLY_THIS_SERVER = {"Content-Security-Policy": "default-src 'self'; img-src data:"}


class TryIt:
    def __init__(self, model: Predictor, name: str, intake: Intake) -> None:
        self._model = model
        self._intake = intake
        self._description = _description(model, name)
        # One text at a time, so that fast typing cannot take the API's threads.
        self._worker = ThreadPoolExecutor(1)
        self._waiting = 0

    def routes(self) -> list[web.AbstractRouteDef]:
        return [
            web.get("/", self._page),
            web.static("/page", _PAGE),
            web.get("/try", self._describe),
            web.post("/try", self._try),
        ]

    async def _page(self, _: web.Request) -> web.FileResponse:
        return web.FileResponse(_PAGE / "index.html", headers=_ONLY_THIS_SERVER)

    async def _describe(self, _: web.Request) -> web.Response:
        return json_response({"model": self._description})

    async def _try(self, request: web.Request) -> web.Response:
        """Each reply describes the model, since the server may have restarted with another."""
        async with self._intake.body(request) as body:
            text, topics = _text_and_topics(parse_object(body))
            answers = await self._answers(text[:MAX_CHARACTERS], topics)
        return json_response(
            {
                "model": self._description,
                "answers": answers,
                "truncated": len(text) > MAX_CHARACTERS,
            }
        )

    async def _answers(self, text: str, topics: list[str]) -> list[dict[str, Any]]:
        if self._waiting >= MAX_WAITING:
            raise web.HTTPServiceUnavailable(text="The server is busy. Try again in a moment.")
        in_worker = functools.partial(asyncio.get_running_loop().run_in_executor, self._worker)
        asked = [None, *topics] if self._model.follows_topics else [None]
        self._waiting += 1
        try:  # The page hangs up when its text is edited, which cancels what has not begun.
            return [await in_worker(self._answer, text, topic) for topic in asked]
        finally:
            self._waiting -= 1

    def _answer(self, text: str, topic: str | None) -> dict[str, Any]:
        result = self._model.predict([text], topic)
        answer = {"topic": topic, "language": (result.language or [""])[0]}
        if reason := _reason_to_withhold(result, self._model.any_language):
            return answer | {"withheld": reason}
        votes = self._model.predict_members([text], topic)
        return answer | {
            "label": result.labels[0],
            "score": None if result.scores is None else float(result.scores[0]),
            "probabilities": result.probabilities[0].tolist(),
            "members": {name: values[0].tolist() for name, values in votes.items()},
            "pieces": list(map(list, pieces(text, self._model.explain([text], topic)[0]))),
        }


def _description(model: Predictor, name: str) -> dict[str, Any]:
    return {
        "name": name,
        "version": model.version,
        "classes": model.classes,
        "voters": [voter._asdict() for voter in members.voters(model)],
        "vote": members.how_the_vote_works(model),
        "has_score": model.predict([""]).scores is not None,
        "follows_topics": model.follows_topics,
        "max_characters": MAX_CHARACTERS,
    }


def _text_and_topics(asked: dict[str, Any]) -> tuple[str, list[str]]:
    text, topics = asked.get("text"), asked.get("topics", [])
    if not isinstance(text, str) or not text.strip():
        raise UserError("Type a text.")
    if not isinstance(topics, list) or not all(isinstance(topic, str) for topic in topics):
        raise UserError('"topics" must be a list of strings.')
    if len(topics) > MAX_TOPICS or any(len(topic) > MAX_TOPIC_CHARACTERS for topic in topics):
        raise UserError(
            f"This page takes up to {MAX_TOPICS} topics, of up to {MAX_TOPIC_CHARACTERS} "
            "characters each. For more topics, use senti-tf predict --explain."
        )
    return text, topics


def _reason_to_withhold(result: Result, any_language: bool) -> str | None:
    """What the page says in place of a label that would be a guess."""
    if result.labels[0] is None:
        return "This text seems to be in a language that the model has not learnt."
    if (known := result.known[0]) < LITTLE_KNOWN and not any_language:
        share = f"only {known:.0%}" if known else "none"
        return f"The model knows {share} of these words, so a label would be a guess."
    if result.topic_mentioned is not None and not result.topic_mentioned[0]:
        return "The text does not mention this topic."
    return None
