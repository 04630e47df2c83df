"""The benchmarks' inputs. Each field is a flag."""

import dataclasses
from typing import Any

_DATA = "../shared/data"


def _flag(default: Any, help_text: str) -> Any:
    return dataclasses.field(default=default, metadata={"help": help_text})


@dataclasses.dataclass(frozen=True)
class Settings:
    scale: float = _flag(1.0, "Multiplies every row count and duration; try 0.01 first.")
    train: tuple[str, ...] = _flag(
        (f"{_DATA}/semeval/twitter-*-A.tsv",), "Globs of labelled files to train the peers on."
    )
    test: str = _flag(
        f"{_DATA}/semeval/SemEval2017-task4-test.subtask-A.english.txt", "Labelled, for accuracy."
    )
    texts: tuple[str, ...] = _flag(
        (f"{_DATA}/semeval/twitter-*-A.tsv", f"{_DATA}/unlabelled/tweeteval.txt.gz"),
        "Globs of files with the texts to time.",
    )
    more_texts: tuple[str, ...] = _flag(
        (f"{_DATA}/distant/sentiment140.csv.gz",), "Globs of files that fill the large inputs."
    )
    reviews: tuple[str, ...] = _flag(
        (f"{_DATA}/domains/imdb_edits.*.jsonl.gz", f"{_DATA}/domains/amazon_mds.*.jsonl.gz"),
        "Globs of files with long reviews.",
    )
    baseline: str = _flag(
        "", "A checkout of another release, whose predictor is timed beside ours."
    )
    peers: tuple[str, ...] = _flag(
        ("fastText", "VADER", "TF-IDF", "plain"), "The light peers to time; plain is plain Keras."
    )
    paper_model: str = _flag("", "A model trained with --preset=paper. Left out when empty.")
    roberta: str = _flag("", "A Hugging Face encoder to time. Left out when empty.")
    roberta_answers: tuple[str, ...] = _flag(
        tuple(f"{_DATA}/semeval/tweeteval-{n}.txt" for n in ("test-labels", "roberta-predictions")),
        "The test labels, and the answers that TweetEval published for its RoBERTa-base.",
    )
    fasttext: str = _flag(
        "runs/fasttext.bin", "The scoreboard's model; trained if it is not there."
    )
    data: str = _flag(_DATA, "The corpora, for fastText to learn from and for other languages.")
    cache: str = _flag("runs/benchmarks/cache", "Keeps trained and converted peers.")
    large_run_model: str = _flag("fast", "The model of the memory and bulk sections.")
