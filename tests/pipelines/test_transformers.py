"""The teacher, on a tiny untrained transformer. It needs the teacher extra."""

import itertools

import pytest

from pipelines.corpora import CLASSES
from pipelines.teaching import rows
from pipelines.teaching.rows import Lesson, Question

transformers = pytest.importorskip("transformers")
tokenizers = pytest.importorskip("tokenizers")
pytest.importorskip("torch")

from pipelines.teaching import fine_tune, labelling, optimising  # noqa: E402

TEXTS = [f"the {thing} was {word}" for thing in ("food", "room") for word in ("good", "bad")]
LESSONS = [Lesson("", text, "", "positive" if "good" in text else "negative") for text in TEXTS]


def saved(folder, model):
    words = ["<end>", *dict.fromkeys(itertools.chain(*map(str.split, TEXTS))), "reviews:"]
    ids = tokenizers.models.WordLevel({word: n for n, word in enumerate(words)}, "<end>")
    splitter = tokenizers.Tokenizer(ids)
    splitter.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    marks = {"pad_token": "<end>", "eos_token": "<end>"}
    transformers.TokenizersBackend(tokenizer_object=splitter, **marks).save_pretrained(folder)
    model.save_pretrained(folder)
    return str(folder)


@pytest.fixture
def encoder(tmp_path):
    sizes = {"hidden_size": 16, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.BertConfig(vocab_size=16, num_hidden_layers=1, **sizes)
    return saved(tmp_path / "encoder", transformers.BertModel(config))


def test_an_interrupted_teacher_ends_as_an_uninterrupted_one(encoder, tmp_path, monkeypatch):
    def train(name):
        fine_tune.fine_tune(encoder, LESSONS * 3, CLASSES, tmp_path / name, 1, pieces_per_batch=8)
        return (tmp_path / name / "model.safetensors").read_bytes()

    whole, logits, calls = train("whole"), fine_tune.Teacher.logits, itertools.count(1)

    def interrupted(*arguments):
        if next(calls) == 4:
            raise KeyboardInterrupt
        return logits(*arguments)

    monkeypatch.setattr(optimising, "_SECONDS_BETWEEN_CHECKPOINTS", -1)
    monkeypatch.setattr(fine_tune.Teacher, "logits", interrupted)
    with pytest.raises(KeyboardInterrupt):
        train("resumed")
    assert train("resumed") == whole
    assert next(calls) == 8  # six steps, and the one that failed


def test_each_question_gets_its_answer_in_order(encoder, tmp_path):
    fine_tune.fine_tune(encoder, LESSONS, CLASSES, tmp_path / "teacher", 1)
    questions = [Question("the food was good " * 300, "food"), *map(Question, TEXTS)]
    labelling.label(str(tmp_path / "teacher"), questions, tmp_path / "labels.jsonl.gz")
    answers = list(rows.read(tmp_path / "labels.jsonl.gz", dict))
    assert [(row["text"], row["topic"]) for row in answers] == questions
    assert all(sum(map(row.get, CLASSES)) == pytest.approx(1, abs=0.01) for row in answers)
