"""What a model, a peer or a teacher answers, in one form."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from pipelines.corpora import CLASSES
from pipelines.scoreboard.sets import Question
from pipelines.teaching import rows
from senti_tf.errors import UserError

if TYPE_CHECKING:
    from senti_tf.inference.predictor import Predictor


class Answer(NamedTuple):
    label: str | None  # None when it is withheld, and the numbers are then NaN
    score: float  # from -1 to 1
    probabilities: Sequence[float] | None  # in the order of CLASSES; VADER has none

    @classmethod
    def most_likely(cls, probabilities: Sequence[float]) -> Answer:
        negative, _, positive = probabilities
        label = CLASSES[probabilities.index(max(probabilities))]
        return cls(label, positive - negative, probabilities)


Answers = Mapping[Question, Answer]
System = Callable[[list[Question]], Answers]


def from_model(model: Predictor) -> System:
    """A model without topics gives its overall answer for every topic."""
    if tuple(model.classes) != CLASSES:
        raise UserError(
            f"The classes of {model.path} are {', '.join(model.classes)}. "
            "The scoreboard needs a model of negative, neutral and positive."
        )

    def ask(questions: list[Question], with_topics: bool) -> dict[Question, Answer]:
        topics = [topic for _, topic in questions] if with_topics else None
        result = model.predict([text for text, _ in questions], topics)
        assert result.scores is not None
        answers = map(Answer, result.labels, result.scores.tolist(), result.probabilities.tolist())
        return dict(zip(questions, answers, strict=True))

    def answer(questions: list[Question]) -> Answers:
        overall = [question for question in questions if not question.topic]
        by_topic = [question for question in questions if question.topic]
        return ask(overall, False) | ask(by_topic, model.follows_topics)

    return answer


def from_file(path: Path) -> System:
    """Soft labels, which may lack some of the questions."""
    answers = {
        Question(row["text"], row.get("topic", "")): Answer.most_likely([row[c] for c in CLASSES])
        for row in rows.read(path, dict[str, Any])
    }
    return lambda _: answers
