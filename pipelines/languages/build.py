"""Makes senti_tf/text/language_evidence.npz from wordfreq's lists and common_words.toml.

Usage: python -m pipelines.languages.build

Needs the "languages" extra. Frequencies are on the Zipf scale: log10 of uses in a billion words.
"""

import itertools
import math
import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse
import tensorflow as tf
from numpy.typing import NDArray

from senti_tf.extras import require_extra
from senti_tf.text import language

Frequencies = Mapping[str, float]  # the commonest word first

# All of wordfreq's other languages in Latin letters.
_LANGUAGES = "ca cs da de es fi fil fr hu id is it lt lv ms nb nl pl pt ro sh sk sl sv tr vi"
_COMMON_WORDS = Path(__file__).with_name("common_words.toml")
_WORD = re.compile(r"[a-zß-öø-ɏḀ-ỿ]+(?:'[a-z]+)?")
_LISTED_WORDS, _ALSO_WITHOUT_ACCENTS, _SPELLING_EXAMPLES = 6_000, 1_500, 8_000
_RAREST_ENGLISH = 2.7
# About how often any one word that a language does not list turns up in its texts.
_ENGLISH_IN_OTHERS, _FOREIGN_IN_ENGLISH = 2.5, 3.5
_MOST_FOR_ENGLISH = 2.5  # other languages borrow its words
# A word that English shares counts for less against it, since "im sad" is Croatian too.
_MOST_IF_SHARED, _MOST_IF_EVERYDAY, _EVERYDAY = 1.5, 0.65, 4.3
_SPELLING_WEIGHT = 0.3


def _wordfreq_list(code: str, size: str) -> dict[str, float]:
    import wordfreq

    bands = enumerate(wordfreq.get_frequency_list(code, size))  # each a hundredth rarer
    return {
        word: 9 - band / 100 for band, words in bands for word in words if _WORD.fullmatch(word)
    }


def _written_lists() -> Iterator[tuple[str, Frequencies]]:
    """Their frequencies follow from their order, by Zipf's law."""
    for code, listed in tomllib.loads(_COMMON_WORDS.read_text(encoding="utf-8")).items():
        words = dict.fromkeys(listed.split())
        yield code, {word: 7.7 - math.log10(rank) for rank, word in enumerate(words, 2)}


def _commonest(frequencies: Frequencies) -> dict[str, float]:
    listed = dict(itertools.islice(frequencies.items(), _LISTED_WORDS))
    for word in list(listed)[:_ALSO_WITHOUT_ACCENTS]:
        letters = unicodedata.normalize("NFD", word.replace("ı", "i").replace("ł", "l"))
        bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
        listed[bare] = max(listed.get(bare, 0), listed[word] - 0.5)
    return listed


def _stored(values: Any) -> NDArray[np.int8]:
    return np.round(np.divide(values, language.STORED_UNIT)).astype(np.int8)


def _fit_trigrams(english: Frequencies, others: Mapping[str, Frequencies]) -> NDArray[np.int8]:
    """Logistic regression, of foreign words against rare English ones, names and slips included."""
    from sklearn.linear_model import LogisticRegression

    rare = [word for word, zipf in english.items() if 1.5 < zipf < 3.5 and word.isascii()]
    common = (itertools.islice(words, _SPELLING_EXAMPLES) for words in others.values())
    foreign = sorted({w for w in itertools.chain(*common) if english.get(w, 0) < _RAREST_ENGLISH})
    ids = language.trigram_ids(tf.constant(rare + foreign)).numpy()
    rows, places = np.nonzero(ids)
    counts = scipy.sparse.csr_matrix(
        (np.ones(len(rows)), (rows, ids[rows, places])), (len(ids), language.TRIGRAMS)
    )
    model = LogisticRegression(C=0.3, max_iter=300, class_weight="balanced", fit_intercept=False)
    model.fit(counts, [0] * len(rare) + [1] * len(foreign))
    return _stored(_SPELLING_WEIGHT * model.coef_[0])


def _for_english(zipf: float) -> float:
    return min(zipf - _ENGLISH_IN_OTHERS, _MOST_FOR_ENGLISH)


def _for_language(
    listed: Frequencies, english: Frequencies, trigrams: NDArray[np.int8]
) -> Iterator[tuple[str, float]]:
    """What each word says for this language, beyond what it says for every language."""
    spellings = language.spelling_evidence(tf.constant(list(listed)), trigrams).numpy()
    for (word, zipf), spelling in zip(listed.items(), spellings, strict=True):
        if word in english:
            most = _MOST_IF_SHARED if english[word] < _EVERYDAY else _MOST_IF_EVERYDAY
            yield word, _for_english(english[word]) + min(zipf - english[word], most)
        else:
            yield word, min(zipf - _FOREIGN_IN_ENGLISH, language.MOST_FOR_A_WORD - spelling)


def build() -> language.Evidence:
    all_english = _wordfreq_list(language.ENGLISH, "large")
    english = {word: zipf for word, zipf in all_english.items() if zipf >= _RAREST_ENGLISH}
    others = {code: _wordfreq_list(code, "small") for code in _LANGUAGES.split()}
    trigrams = _fit_trigrams(all_english, others)

    lists = {language.ENGLISH: {word: _for_english(zipf) for word, zipf in english.items()}}
    for code, frequencies in [*others.items(), *_written_lists()]:
        lists[code] = dict(_for_language(_commonest(frequencies), english, trigrams))
    keys = language.word_keys(tf.constant([*itertools.chain(*lists.values())])).numpy()
    columns = np.repeat(np.arange(len(lists), dtype=np.int8), [*map(len, lists.values())])
    values = _stored([value for listed in lists.values() for value in listed.values()])
    order = np.argsort(keys, kind="stable")
    order = order[values[order] > 0]
    return language.Evidence(
        np.array(list(lists)), keys[order], columns[order], values[order], trigrams
    )


if __name__ == "__main__":
    require_extra("languages", "wordfreq", "sklearn")
    np.savez_compressed(language.EVIDENCE_FILE, allow_pickle=False, **build()._asdict())
