"""The corpora in other languages, under `languages/` in the data folder."""

import collections
import itertools
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from pipelines.teaching import rows

UMSAB = tuple(f"umsab_{code}" for code in ("ar", "de", "es", "fr", "hi", "it", "pt"))
# No model learns from these. The mean macro-F1 of the first group is the language probe score.
PROBES = (
    *("b2w_pt", "insurance_fr", "visfd_vi", "absita_it", "jrte_ja", "germeval17_de"),
    *("rusentiment", "politics_tweets_nl", "tweets2_tr", "idsa_id"),
)
TOPIC_PROBES = tuple(f"semeval16_{code}" for code in ("ar", "es", "fr", "nl", "ru"))


class Row(NamedTuple):
    text: str
    lang: str
    label: str = ""
    topic: str = ""
    en: str = ""  # the English side of a translated row
    en_topic: str = ""
    source: str = ""


def read(path: Path) -> list[Row]:
    def row(**fields: Any) -> Row:
        return Row(**{name: fields[name] for name in Row._fields if fields.get(name)})

    return list(rows.read(path, row))


def texts_by_language(files: Iterable[Iterable[Row]]) -> dict[str, list[str]]:
    """A language that no row is in has an empty list."""
    texts = collections.defaultdict(list)
    for row in itertools.chain(*files):
        texts[row.lang].append(row.text)
    return texts


def _by_name(folder: Path, ending: str) -> dict[str, list[Row]]:
    paths = sorted(folder.glob(f"*{ending}"))
    return {path.name.removesuffix(ending): read(path) for path in paths}


def gold(data: Path, split: str) -> dict[str, list[Row]]:
    """By corpus. `split` is train, dev or test."""
    return _by_name(data / "languages/gold", f".{split}.jsonl.gz")


def others(data: Path, kind: str) -> dict[str, list[Row]]:
    """By file. `kind` is parallel, unlabelled or probes."""
    return _by_name(data / "languages" / kind, ".jsonl.gz")
