"""Runs each scoring command, and lists the heavy modules that it has brought in."""

import asyncio
import json
import sys
from pathlib import Path

import aiohttp

import senti_tf
from senti_tf.cli.main import main
from senti_tf.server.app import listening
from senti_tf.server.config import ServerConfig

found = {}


def note(command, *also):
    found[command] = sorted({"tensorflow", "keras", "gensim", *also} & set(sys.modules))


async def serve():
    async with (
        listening(senti_tf.load("fast"), ServerConfig(port=0)) as url,
        aiohttp.ClientSession(url, raise_for_status=True) as client,
    ):
        await client.get("/v1/models/fast/metadata")
        await client.post("/v1/models/fast:predict", json={"instances": ["good"]})
        await client.post("/try", json={"text": "good"})


main(["predict", "--model=fast", "--text=good"])
note("--text", "pandas")
Path("posts.csv").write_text("text,label\nA good day,positive\nA bad day,negative\n")
for command, *flags in [
    ["predict", "--explain"],
    ["evaluate"],
    ["summarize"],
    ["bulk", "--output=scored"],
]:
    main([command, "posts.csv", "--model=fast", *flags])
    note(command)
asyncio.run(serve())
note("serve")
Path("found.json").write_text(json.dumps(found))
