"""The labelled rows that the bundled models learn from, and the texts that they must not see."""

import dataclasses
import random
from collections.abc import Iterator
from pathlib import Path

from pipelines import corpora, protocol
from pipelines.behaviour.cases import load_cases
from pipelines.bundled.questions import EMOTION, EMOTION_SOURCES
from pipelines.scoreboard.sets import questions
from pipelines.teaching.rows import Lesson
from senti_tf.datasets.labelled import Example, open_labelled
from senti_tf.datasets.sampling import repeat_key

WRITTEN = Path(__file__).parents[1] / "teaching" / "written"
# More rows of these would cost the teacher time and teach it little.
_MOST_ROWS = {
    "sst_phrases": 20_000,
    "amazon_mds": 6_000,
    "imdb_edits": 2_000,
    "goemotions": 25_000,
    "tweet_sent_extraction": 10_000,
    "cebab_aspect": 8_000,
}


@dataclasses.dataclass(frozen=True)
class Gold:
    public: dict[str, list[Example]]  # training rows by corpus, SemEval among them
    written: dict[str, list[Example]]  # model-written rows by kind
    semeval_validation: list[Example]
    held_out: set[str]  # the repeat keys of every validation, test and probe text

    @classmethod
    def read(cls, data: Path) -> "Gold":
        semeval, validation, held_out = protocol.split_2017(data / "semeval")
        checks = [probe.text for case in load_cases() for probe in case.probes if " " in probe.text]
        held_out |= {repeat_key(text) for text in [*checks, *(t for t, _ in questions(data))]}
        for name in corpora.DOMAINS:
            if corpora.domain_file(data, name, "dev").exists():
                held_out |= {repeat_key(row.text) for row in corpora.domain(data, name, "dev")}

        def kept(sources: dict[str, list[Example]]) -> dict[str, list[Example]]:
            return {
                name: [row for row in own if repeat_key(row.text) not in held_out]
                for name, own in sources.items()
            }

        public = {name: corpora.domain(data, name, "train") for name in corpora.DOMAINS}
        written = {path.stem: list(open_labelled(path)) for path in sorted(WRITTEN.glob("*.tsv"))}
        return cls(kept({"semeval": semeval} | public), kept(written), validation, held_out)

    def lessons(self, seed: int) -> Iterator[Lesson]:
        """For the teacher. The written rows set the convention, so they come twice."""
        chance = random.Random(seed)
        for name, own in self.public.items():
            for row in chance.sample(own, min(len(own), _MOST_ROWS.get(name, len(own)))):
                topic = EMOTION if name in EMOTION_SOURCES else row.topic
                yield Lesson(name, row.text, topic, row.label)
        for own in 2 * [*self.written.values()]:
            yield from (Lesson("written", row.text, row.topic, row.label) for row in own)
