"""What the try-it page and an evaluation say about a model's members."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from senti_tf.inference.predictor import Predictor

_DESCRIPTIONS = {
    "cnn": "is a network that looks for telling phrases of a few words.",
    "lstm": "is a network that reads the words in order and remembers what came before.",
    "gru": "is a small network that reads the words in order and remembers what came before.",
    "bayes": "asks which class's training texts the words fit best.",
    "ngrams": "weighs the runs of two to five letters in the text's words.",
}
_REGISTERED = "is a network that was added when this model was trained."


class Voter(NamedTuple):
    name: str
    description: str  # ends a sentence that the name begins
    weight: str  # such as "24%"
    ignores_topic: bool


def voters(model: Predictor) -> list[Voter]:
    """Empty for a lone network, which has no vote."""
    if len(model.members) == 1:
        return []
    return [_voter(name, share, model.follows_topics) for name, share in model.vote_shares.items()]


def _voter(name: str, share: float, model_follows_topics: bool) -> Voter:
    ignores_topic = model_follows_topics and name in ("bayes", "ngrams")
    description = _DESCRIPTIONS.get(name, _REGISTERED)
    if ignores_topic:
        description += " It ignores the topic."
    return Voter(name, description, "<1%" if 0 < share < 0.01 else f"{share:.0%}", ignores_topic)


def how_the_vote_works(model: Predictor) -> str:
    if len(model.members) == 1:
        return (
            f"This model has one member, which {_DESCRIPTIONS.get(model.members[0], _REGISTERED)}"
        )
    is_calibrated = model.manifest.config["vote_objective"] == "log_loss"
    scaled = ", and scaled the mean so that 80% was right about 8 times in 10"
    sure = model.manifest.config.get("vote_shortcut")
    first = f" Where {model.members[0]} is at least {sure or 0:.0%} sure, its answer stands alone."
    return (
        f"The answer is a weighted mean of {len(model.members)} members' votes. "
        f"Training chose the weights{scaled if is_calibrated else ''}.{first if sure else ''}"
    )
