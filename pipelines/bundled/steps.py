"""The steps that lead up to the students. Each leaves files in the work folder, and is skipped
once they are there. They import only what they use, so a machine with a GPU needs no TensorFlow.
"""

import dataclasses
import json
from pathlib import Path

from absl import flags as absl_flags

import senti_tf
from pipelines.corpora import CLASSES
from pipelines.teaching import rows
from pipelines.teaching.rows import Lesson, Question
from senti_tf.atomic import atomic_output
from senti_tf.errors import UserError
from senti_tf.extras import require_extra

SEED = 1
# Besides English. A student learns from no other, but for a little Hindi.
LANGUAGES = (
    *("es", "pt", "fr", "de", "it", "nl", "ru", "tr", "ar", "id", "ja", "zh"),
    *("ko", "sv", "vi"),
)
_ENCODER = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"


def define_flags(flags: absl_flags.FlagValues) -> None:
    for name, about in {
        "data": "The corpora. See docs/bundled_models.md.",
        "start": "Holds default/ and fast/, the models to go on from.",
        "work_dir": "Where the teacher, its labels and the runs are kept.",
    }.items():
        absl_flags.DEFINE_string(name, None, about, required=True, flag_values=flags)
    about = "What the teacher and the pieces' vectors are made from."
    absl_flags.DEFINE_string("encoder", _ENCODER, about, flag_values=flags)


@dataclasses.dataclass(frozen=True)
class Build:
    data: Path
    start: Path
    work: Path
    encoder: str

    @classmethod
    def from_flags(cls, flags: absl_flags.FlagValues) -> "Build":
        # A step is skipped once its files exist, so they must be of these settings.
        if not (kept := Path(flags.work_dir, "settings.json")).exists():
            with atomic_output(kept) as unfinished:
                unfinished.write_text(json.dumps({"encoder": flags.encoder}))
        if (before := json.loads(kept.read_text())["encoder"]) != flags.encoder:
            raise UserError(
                f"{flags.work_dir} was begun with --encoder={before}. Give that again, or use a "
                "new --work_dir."
            )
        return cls(Path(flags.data), Path(flags.start), Path(flags.work_dir), flags.encoder)

    def questions(self, part: str) -> Path:
        return self.work / "questions" / f"{part}.jsonl.gz"

    def labels(self, part: str) -> Path:
        return self.work / "labels" / f"{part}.jsonl.gz"

    @property
    def pieces(self) -> Path:
        return self.work / "pieces.bin"


def require(path: Path, step: str) -> Path:
    if not path.exists():
        raise UserError(f"There is no {path} yet. Run --steps={step} first.")
    return path


def gather_texts(build: Build) -> None:
    """Reads the corpora, and writes what the teacher will need."""
    if (path := build.work / "lessons.jsonl.gz").exists():
        return
    from pipelines.bundled import lessons, native
    from pipelines.bundled.gold import Gold
    from pipelines.languages import scores

    gold = Gold.read(build.data)
    rows.write(build.questions("native"), native.questions(build.data, gold, SEED))
    rows.write(build.questions("scoreboard"), scores.peer_questions(build.data))
    rows.write(path, lessons.lessons(gold, SEED))


def label(build: Build, part: str) -> None:
    """By the teacher, which first learns if it has not."""
    if build.labels(part).exists():
        return
    asked = require(build.questions(part), "gather")
    require_extra("teacher", "torch", "transformers")
    from pipelines.teaching import fine_tune, labelling

    if not (teacher := build.work / "teacher").exists():
        lessons = list(rows.read(build.work / "lessons.jsonl.gz", Lesson))
        fine_tune.fine_tune(build.encoder, lessons, CLASSES, teacher, SEED)
    labelling.label(str(teacher), rows.read(asked, Question), build.labels(part))


def label_from_start(build: Build) -> None:
    """The starting `default` labels English texts, and translated ones by their English side."""
    if build.labels("translated").exists():
        return
    from pipelines.bundled import texts, translated
    from pipelines.bundled.gold import Gold
    from senti_tf.text import vocabulary

    model, gold = senti_tf.load(build.start / "default", any_language=True), Gold.read(build.data)

    def answer(asked: list[Question]) -> list[tuple[float, ...]]:
        result = model.predict(*zip(*asked, strict=True))
        return list(map(tuple, result.probabilities.tolist()))

    words = vocabulary.Vocabulary.load(model.path / "assets" / vocabulary.FILE_NAME).words
    asked = list(texts.questions(build.data, gold, words, SEED))
    english = ((*question, given) for question, given in zip(asked, answer(asked), strict=True))
    rows.write_answers(build.labels("english"), english, CLASSES)
    pairs = translated.labelled(build.data, gold, LANGUAGES, answer, SEED)
    rows.write_answers(build.labels("translated"), pairs, CLASSES)


def choose_pieces(build: Build) -> None:
    if build.pieces.exists():
        return
    require_extra("teacher", "torch", "transformers")
    require_extra("languages", "wordfreq")
    from pipelines.bundled import pieces
    from pipelines.languages import corpora

    files = [*corpora.gold(build.data, "train").values()]
    for kind in ("parallel", "unlabelled"):
        files += corpora.others(build.data, kind).values()
    every = corpora.texts_by_language(files)
    texts = {code: own for code, own in every.items() if code in LANGUAGES}
    pieces.write(build.encoder, texts, build.pieces)
