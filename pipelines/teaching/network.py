"""A Hugging Face classifier that answers for a whole text or, if tuned here, toward a topic."""

from __future__ import annotations

import html
import re
from collections.abc import Sequence
from typing import Any

import emoji
import transformers

from pipelines.teaching import hardware
from pipelines.teaching.passages import passages
from pipelines.teaching.rows import Question

_MOST_PIECES = 512  # Attention takes time and memory by the square of this.
_SPARE_PIECES = 24  # for the topic, the marks between, and words that split otherwise after a cut
_URL = re.compile(r"https?://\S+")
_MORE_MENTIONS = re.compile(r"(@user )(?:@user )+")


def readable(text: str) -> str:
    """Spells a tweet the way an encoder trained on prose reads best."""
    text = _MORE_MENTIONS.sub(r"\1", _URL.sub("http", html.unescape(text)))
    if not text.isascii():
        text = emoji.replace_emoji(
            text, lambda _, about: f" ({about['en'].strip(':')}) ".replace("_", " ")
        )
    return " ".join(text.split())


class Teacher:
    """One that knows topics reads the topic as the second text of a pair."""

    def __init__(self, source: str, classes: Sequence[str] | None = None) -> None:
        """Loads a classifier as it is or, given `classes`, an encoder with a new head."""
        # The fused attention kernels are the slower ones for texts this short.
        settings: dict[str, Any] = {"attn_implementation": "eager"}
        if classes:
            settings["id2label"] = dict(enumerate(classes))
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(source)
        self.classifier = transformers.AutoModelForSequenceClassification.from_pretrained(
            source, **settings
        ).to(hardware.DEVICE)
        config = self.classifier.config
        config.knows_topics = bool(classes) or getattr(config, "knows_topics", False)
        self.knows_topics: bool = config.knows_topics
        self.classes = [config.id2label[index] for index in range(config.num_labels)]
        # RoBERTa keeps two of its positions for padding.
        positions = getattr(config, "max_position_embeddings", _MOST_PIECES + 2) - 2
        self.most_pieces = min(_MOST_PIECES, self.tokenizer.model_max_length, positions)

    def logits(self, questions: Sequence[Question]) -> Any:
        """float32 [batch, classes], from the first `most_pieces` of each."""
        batch = self._encode(questions, padding=True, return_tensors="pt")
        return self.classifier(**batch.to(hardware.DEVICE)).logits.float()

    def count_pieces(self, questions: Sequence[Question]) -> list[int]:
        """As many as `logits` reads."""
        return list(map(len, self._encode(questions, return_attention_mask=False)["input_ids"]))

    def passages(self, text: str) -> list[str]:
        """The text, whole if it fits and else in parts that do."""
        room = self.most_pieces - _SPARE_PIECES
        if len(text.encode(errors="replace")) <= room:  # a piece is a byte or more
            return [text]
        pieces = self.tokenizer(
            text, add_special_tokens=False, return_offsets_mapping=True, verbose=False
        )
        return passages(text, [start for start, _ in pieces["offset_mapping"]], room)

    def _encode(self, questions: Sequence[Question], **options: Any) -> Any:
        texts, topics = map(list, zip(*questions, strict=True))
        return self.tokenizer(
            texts,
            topics if self.knows_topics else None,
            truncation=True,
            max_length=self.most_pieces,
            **options,
        )
