"""The steps that lead up to the students. Each leaves files in the work folder, and is skipped
once they are there. They import only what they use, so a machine with a GPU needs no TensorFlow.
"""

import dataclasses
import json
import logging
import random
from pathlib import Path

from absl import flags as absl_flags

from pipelines.bundled.questions import questions_about
from pipelines.corpora import CLASSES
from pipelines.teaching import rows
from pipelines.teaching.rows import Lesson, Question, Sample
from senti_tf.atomic import atomic_output
from senti_tf.errors import UserError
from senti_tf.extras import require_extra

SEED = 1
_TEACHER_PIECES_PER_BATCH = 4_096
# Texts to generate of each kind. The smaller a corpus and the less like the others, the more.
_GENERATED = {
    "semeval": 130_000,
    "recent_tweets": 70_000,
    "dynasent_r1": 70_000,
    "dynasent_r2": 30_000,
    "cebab": 20_000,
    "mams": 50_000,
    "newsmtsc": 50_000,
    "sentfin": 50_000,
    "sst": 80_000,
    "goemotions": 60_000,
    "github_gold": 30_000,
    "oats": 30_000,
    "support_tweets": 60_000,
    "support_messages": 25_000,
    "slang": 15_000,
    "idioms": 15_000,
    "ratings": 8_000,
    "negation": 40_000,
    "wishes": 12_000,
    "questions": 15_000,
    "quoted": 15_000,
    "identities": 8_000,
    "amounts": 8_000,
    "reviews": 10_000,
    "comparisons": 10_000,
    "aspects": 25_000,
    "news": 35_000,
    "everyday": 25_000,
}
_log = logging.getLogger(__name__)


def define_flags(flags: absl_flags.FlagValues) -> None:
    for name, about in {
        "data": "The corpora. See docs/bundled_models.md.",
        "embeddings": "Cased 300-d GloVe vectors.",
        "work_dir": "Where the teacher, its labels and the runs are kept.",
    }.items():
        absl_flags.DEFINE_string(name, None, about, required=True, flag_values=flags)
    for name, default, about in [
        ("encoder", "FacebookAI/roberta-large", "What the teacher is made from."),
        ("generator", "openai-community/gpt2-medium", "The language model that writes more texts."),
    ]:
        absl_flags.DEFINE_string(name, default, about, flag_values=flags)
    absl_flags.DEFINE_integer("teacher_passes", 2, "Over the gold rows.", 1, flag_values=flags)


@dataclasses.dataclass(frozen=True)
class Build:
    data: Path
    embeddings: Path
    work: Path
    encoder: str
    generator: str
    teacher_passes: int

    @classmethod
    def from_flags(cls, flags: absl_flags.FlagValues) -> "Build":
        folders = Path(flags.data), Path(flags.embeddings), Path(flags.work_dir)
        names = "encoder", "generator", "teacher_passes"
        chosen = {name: getattr(flags, name) for name in names}
        # A step is skipped once its files exist, so they must be of these settings.
        if not (kept := Path(flags.work_dir, "settings.json")).exists():
            with atomic_output(kept) as unfinished:
                unfinished.write_text(json.dumps(chosen))
        for name, before in json.loads(kept.read_text()).items():
            if chosen[name] != before:
                raise UserError(
                    f"{flags.work_dir} was begun with --{name}={before}. Give that again, or use "
                    "a new --work_dir."
                )
        return cls(*folders, **chosen)

    def questions(self, part: str) -> Path:
        return self.work / "questions" / f"{part}.jsonl.gz"

    def labels(self, part: str) -> Path:
        return self.work / "labels" / f"{part}.jsonl.gz"


def require(path: Path, step: str) -> Path:
    if not path.exists():
        raise UserError(f"There is no {path} yet. Run --steps={step} first.")
    return path


def gather_texts(build: Build) -> None:
    """Reads the corpora, and writes what the teacher and the generator will need."""
    lessons = build.work / "lessons.jsonl.gz"
    if lessons.exists():
        return
    from pipelines.bundled.gold import Gold
    from pipelines.bundled.texts import Texts
    from pipelines.scoreboard.sets import questions

    gold = Gold.read(build.data)
    texts = Texts(build.data, gold, build.embeddings, SEED)
    rows.write(build.questions("real"), texts.real())
    rows.write(build.questions("reworded"), texts.reworded())
    rows.write(build.questions("scoreboard"), questions(build.data))
    rows.write(build.work / "samples.jsonl.gz", texts.for_generator(_GENERATED))
    rows.write(lessons, gold.lessons(SEED))


def generate_texts(build: Build) -> None:
    if build.questions("generated").exists() or build.labels("generated").exists():
        return
    require_extra("teacher", "torch", "transformers")
    from pipelines.teaching import generating

    samples = list(rows.read(require(build.work / "samples.jsonl.gz", "gather"), Sample))
    folder, output = build.work / "generator", build.work / "generated.jsonl.gz"
    if not folder.exists():
        generating.learn(build.generator, samples, folder, SEED)
    generating.generate(folder, samples, _GENERATED, output, SEED)
    known = {row.text for row in samples}
    new = {row.text: row for row in rows.read(output, Sample) if row.text not in known}
    _log.info("Generated %s new texts.", f"{len(new):,}")
    rows.write(build.questions("generated"), questions_about(new.values(), random.Random(SEED)))


def teacher(build: Build) -> str:
    """The teacher's folder, once it has learnt."""
    require_extra("teacher", "torch", "transformers")
    from pipelines.teaching.fine_tune import fine_tune

    folder = build.work / "teacher"
    if not folder.exists():
        lessons = list(rows.read(build.work / "lessons.jsonl.gz", Lesson))
        schedule = build.teacher_passes, _TEACHER_PIECES_PER_BATCH
        fine_tune(build.encoder, lessons, CLASSES, folder, SEED, *schedule)
    return str(folder)


def label(build: Build, part: str) -> None:
    if not build.labels(part).exists():
        asked = require(build.questions(part), "generate" if part == "generated" else "gather")
        folder = teacher(build)
        from pipelines.teaching import labelling

        labelling.label(folder, rows.read(asked, Question), build.labels(part))
