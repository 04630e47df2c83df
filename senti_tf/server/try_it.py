"""The try-it page, and the two endpoints that only it uses."""

from __future__ import annotations

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aiohttp import web

from senti_tf.errors import UserError
from senti_tf.server.guards import json_response
from senti_tf.server.rest_format import parse_object

if TYPE_CHECKING:
    from senti_tf.inference.predictor import Predictor

# Explaining scores a text once per word and topic, so the page takes less than the API does.
MAX_CHARACTERS = 2000
MAX_TOPICS = 5

_PAGE = Path(__file__).with_name("page")
_ONLY_THIS_SERVER = {"Content-Security-Policy": "default-src 'self'; img-src data:"}


class TryIt:
    def __init__(self, model: Predictor, name: str) -> None:
        self._model = model
        self._name = name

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
        model = self._model
        return json_response(
            {"name": self._name, "version": model.version, "follows_topics": model.follows_topics}
        )

    async def _try(self, request: web.Request) -> web.Response:
        asked = parse_object(await request.read())
        text, topics = asked.get("text"), asked.get("topics", [])
        if not isinstance(text, str) or not text.strip():
            raise UserError("Type a text.")
        if not isinstance(topics, list) or not all(isinstance(topic, str) for topic in topics):
            raise UserError('"topics" must be a list of strings.')
        if len(topics) > MAX_TOPICS or len(text) + sum(map(len, topics)) > MAX_CHARACTERS:
            raise UserError(
                f"This page explains up to {MAX_CHARACTERS} characters and {MAX_TOPICS} topics. "
                "For more, use senti-tf predict --explain."
            )
        answers = [await asyncio.to_thread(self._answer, text, topic) for topic in [None, *topics]]
        return json_response({"classes": self._model.classes, "answers": answers})

    def _answer(self, text: str, topic: str | None) -> dict[str, Any]:
        result = self._model.predict([text], topic)
        members = self._model.predict_members([text], topic)
        mentioned = result.topic_mentioned
        return {
            "topic": topic,
            "topic_mentioned": None if mentioned is None else bool(mentioned[0]),
            "label": result.labels[0],
            "score": None if result.scores is None else float(result.scores[0]),
            "known": float(result.known[0]),
            "probabilities": result.probabilities[0].tolist(),
            "members": {name: values[0].tolist() for name, values in members.items()},
            "words": [
                [word, float(effect)] for word, effect in self._model.explain([text], topic)[0]
            ],
        }
