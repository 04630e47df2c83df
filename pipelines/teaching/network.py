"""A Hugging Face classifier that answers for a whole text and for a topic in one pass."""

from __future__ import annotations

import html
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import emoji
import torch
import transformers

from pipelines.teaching.passages import passages
from pipelines.teaching.spans import mention_span

_MOST_PIECES = 512  # Attention takes time and memory by the square of this.
_SPARE_PIECES = 8  # for the marks at both ends, and for words that split otherwise after a cut
# Without instructions for it, bfloat16 is tens of times slower than float32.
HAS_BFLOAT16 = any(map(torch.cpu.get_capabilities().get, ["avx512_bf16", "amx_bf16", "bf16"]))
_TOPIC_HEAD = "topic_head.pt"
_URL = re.compile(r"https?://\S+")
_MORE_MENTIONS = re.compile(r"(@user )(?:@user )+")


def readable(text: str) -> str:
    """Spells a tweet the way an encoder trained on prose reads best."""
    text = _MORE_MENTIONS.sub(r"\1", _URL.sub("http", html.unescape(text)))
    text = emoji.replace_emoji(
        text, lambda _, about: f" ({about['en'].strip(':')}) ".replace("_", " ")
    )
    return " ".join(text.split())


class Teacher(torch.nn.Module):
    """The classifier's own head gives the overall answer.

    A fine-tuned teacher has a second head, which reads the mean state of the topic's word pieces
    beside the first piece's state.
    """

    def __init__(self, source: str, classes: Sequence[str] | None = None) -> None:
        """Loads a classifier as it is or, given `classes`, an encoder with new heads."""
        super().__init__()
        # On a CPU the fused attention kernel is the slower one for texts this short.
        settings: dict[str, Any] = {"attn_implementation": "eager"}
        if classes:
            settings["id2label"] = dict(enumerate(classes))
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(source)
        self.classifier = transformers.AutoModelForSequenceClassification.from_pretrained(
            source, **settings
        )
        config = self.classifier.config
        self.classes = [config.id2label[index] for index in range(config.num_labels)]
        # RoBERTa keeps two of its positions for padding.
        positions = getattr(config, "max_position_embeddings", _MOST_PIECES + 2) - 2
        self.most_pieces = min(_MOST_PIECES, self.tokenizer.model_max_length, positions)
        saved_head = Path(source, _TOPIC_HEAD)
        self.knows_topics = bool(classes) or saved_head.exists()
        self.topic_head = torch.nn.Linear(2 * config.hidden_size, config.num_labels)
        if not classes and saved_head.exists():
            self.topic_head.load_state_dict(torch.load(saved_head, weights_only=True))

    def forward(self, texts: Sequence[str], topics: Sequence[str]) -> tuple[Any, Any]:
        """Returns overall and topic logits, each float32 [batch, classes]. Reads `most_pieces`."""
        batch = self.tokenizer(
            list(texts),
            padding=True,
            truncation=True,
            max_length=self.most_pieces,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        starts, ends = batch.pop("offset_mapping").unbind(-1)
        first, last = torch.tensor(list(map(mention_span, texts, topics))).split(1, dim=1)
        inside = ((ends > first) & (starts < last))[..., None]

        output = self.classifier(**batch, output_hidden_states=True)
        states = output.hidden_states[-1]
        mention = (states * inside).sum(1) / inside.sum(1).clamp(min=1)
        topic_logits = self.topic_head(torch.cat([states[:, 0], mention], -1))
        return output.logits.float(), topic_logits.float()

    def count_pieces(self, texts: Sequence[str]) -> list[int]:
        return [len(ids) for ids in self.tokenizer(list(texts), verbose=False)["input_ids"]]

    def passages(self, texts: Sequence[str]) -> list[list[str]]:
        """Each text, whole if it fits and else in parts that do."""
        pieces = self.tokenizer(
            list(texts), add_special_tokens=False, return_offsets_mapping=True, verbose=False
        )
        return [
            passages(text, [start for start, _ in spans], self.most_pieces - _SPARE_PIECES)
            for text, spans in zip(texts, pieces["offset_mapping"], strict=True)
        ]

    def save(self, folder: Path) -> None:
        self.classifier.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
        torch.save(self.topic_head.state_dict(), folder / _TOPIC_HEAD)
