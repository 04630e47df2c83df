"""The Python API's rate in bytes on other languages, against its rate on English tweets."""

from pathlib import Path

from benchmarks.bench import BUNDLED, Bench
from benchmarks.byte_rates import share_of_tweet_rate
from benchmarks.tables import Row, target
from pipelines.languages import corpora

_BYTES_A_ROUND = {"fast": 1_000_000, "default": 200_000}
_LANGUAGES = ("ar", "de", "es", "fr", "id", "ja", "ko", "ru", "tr", "zh")


def measure(bench: Bench) -> list[Row]:
    data = Path(bench.settings.data)
    files = corpora.gold(data, "train") | corpora.others(data, "unlabelled")
    texts = corpora.texts_by_language(files.values())
    return [
        target(f"`{name}`, {code}, share of the rate on English", share, ">=", 0.5, detail)
        for name in BUNDLED
        for code in _LANGUAGES
        for share, detail in [share_of_tweet_rate(bench, name, texts[code], _BYTES_A_ROUND[name])]
    ]
