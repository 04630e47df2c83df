"""Makes senti_tf/text/language_evidence.npz from wordfreq's lists and common_words.toml.

Usage: python -m pipelines.languages.build

Needs the "languages" extra. Frequencies are on the Zipf scale: log10 of uses in a billion words.
"""

import collections
import itertools
import math
import tomllib
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import regex
import tensorflow as tf
from numpy.typing import NDArray

from senti_tf.extras import require_extra
from senti_tf.text import language_evidence
from senti_tf.text.language_evidence import SCRIPT_NAMES, STORED_UNIT, TRIGRAMS

Frequencies = Mapping[str, float]  # the commonest word first

# All of wordfreq's languages that share their script with another.
_LANGUAGES = (
    "ca cs da de es fi tl fr hu id is it lt lv ms no nl pl pt ro hr sk sl sv tr vi "
    "ru uk bg mk ar fa ur hi zh ja"
)
_IN_WORDFREQ = {"tl": "fil", "no": "nb", "hr": "sh"}
_UNSPACED = ("zh", "ja")  # a token is a whole clause, so only its letters count
_COMMON_WORDS = Path(__file__).with_name("common_words.toml")
_SHARES_WORDS_WITH = {"af": "nl"}
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_CLITICS = dict.fromkeys(["n't", "'s", "'m", "'re", "'ve", "'ll", "'d"], 6.0)
_LISTED_WORDS, _ALSO_WITHOUT_ACCENTS, _SPELLING_EXAMPLES = 9_000, 2_500, 30_000
_RAREST_ENGLISH = 2.5
_GRAMMAR = 6.0  # words commoner than this are where kindred languages differ
# About how often any one word that a language does not list turns up in its texts. English hosts
# much slang and jargon, and a language with a short list or none leaves more words unlisted.
_UNLISTED, _UNLISTED_ENGLISH, _UNLISTED_IF_SHORT = 2.6, 2.3, 2.7


def _wordfreq_list(code: str, size: str = "small") -> dict[str, float]:
    import wordfreq

    bands = wordfreq.get_frequency_list(_IN_WORDFREQ.get(code, code), size)  # a hundredth apart
    listed = {word: 9 - band / 100 for band, words in enumerate(bands) for word in words}
    return {word: zipf for word, zipf in listed.items() if _WORD.fullmatch(word)}


def _scripts(words: Frequencies) -> NDArray[Any]:
    return language_evidence.scripts(tf.constant(list(words))).numpy()


def _written_lists() -> dict[str, dict[str, float]]:
    """Their frequencies follow from their order, by Zipf's law."""
    lists = tomllib.loads(_COMMON_WORDS.read_text(encoding="utf-8"))
    ranked = {code: enumerate(dict.fromkeys(words.split()), 2) for code, words in lists.items()}
    return {code: {word: 7.7 - math.log10(n) for n, word in own} for code, own in ranked.items()}


def _commonest(frequencies: Frequencies) -> dict[str, float]:
    listed = dict(itertools.islice(frequencies.items(), _LISTED_WORDS))
    for word in list(listed)[:_ALSO_WITHOUT_ACCENTS]:
        letters = unicodedata.normalize("NFD", word.translate(str.maketrans("ıłđ", "ild")))
        bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
        if bare.isascii():
            listed[bare] = max(listed.get(bare, 0), listed[word] - 0.7)
    return listed


def _stored(values: Any) -> NDArray[np.int8]:
    return np.round(np.divide(values, STORED_UNIT)).astype(np.int8)


def _trigram_shares(frequencies: Frequencies, by_use: bool) -> NDArray[np.int8]:
    """Words that are not listed are rare ones, so each word counts once, unless `by_use`."""
    words = list(itertools.islice(frequencies, _SPELLING_EXAMPLES))
    ids = language_evidence.trigram_ids(tf.constant(words)).numpy()
    uses = [10 ** (frequencies[word] - 3) if by_use else 1 for word in words]
    counts = np.bincount(ids.ravel(), np.repeat(uses, ids.shape[1]), TRIGRAMS + 1)[1:]
    return _stored([0, *np.log10(counts / counts.sum() + 3e-6)])


def build() -> language_evidence.Stored:
    whole = {"en": _wordfreq_list("en", "large")}
    whole |= {code: _wordfreq_list(code) for code in _LANGUAGES.split()}
    written = _written_lists()
    script_of = {
        code: np.bincount(_scripts(own)).argmax() for code, own in (whole | written).items()
    }
    script_of["ja"] = script_of["zh"]
    for code, own in whole.items():
        whole[code] = dict(itertools.compress(own.items(), _scripts(own) == script_of[code]))
    by_script = {name: number for number, name in enumerate(SCRIPT_NAMES) if len(name) == 2}
    languages = ["en", "", *list(whole)[1:], *written, *by_script]

    lists: dict[str, Frequencies] = collections.defaultdict(dict)
    lists |= {code: _commonest(own) for code, own in whole.items() if code not in _UNSPACED}
    lists["en"] = {w: zipf for w, zipf in whole["en"].items() if zipf >= _RAREST_ENGLISH} | _CLITICS
    for code, own in written.items():
        kin = lists[_SHARES_WORDS_WITH.get(code, "")]
        lists[code] = {word: zipf - 0.3 for word, zipf in kin.items() if zipf < _GRAMMAR} | own

    unlisted = np.zeros((len(SCRIPT_NAMES), len(languages)), np.float32)
    for code, script in (script_of | by_script).items():
        unlisted[script, languages.index(code)] = (
            _UNLISTED_IF_SHORT if code in written else _UNLISTED
        )
    unlisted[SCRIPT_NAMES.index("kana"), languages.index("ja")] = _UNLISTED
    unlisted[SCRIPT_NAMES.index("Han"), languages.index("ja")] -= 1.2  # it seldom lacks kana
    unlisted[0, 0] = _UNLISTED_ENGLISH
    unlisted[[0, SCRIPT_NAMES.index("other")], languages.index("")] = _UNLISTED_IF_SHORT
    trigrams = [_trigram_shares(own, code in _UNSPACED) for code, own in whole.items()]
    trigrams.insert(1, np.max(trigrams, axis=0) - _stored([0, *[0.5] * TRIGRAMS]))

    entries = [(w, n, zipf) for n, code in enumerate(languages) for w, zipf in lists[code].items()]
    words, columns, values = zip(*entries, strict=True)
    keys = language_evidence.word_keys(tf.constant(words)).numpy()
    order = np.argsort(keys, kind="stable")
    return language_evidence.Stored(
        np.array(languages),
        unlisted,
        keys[order],
        np.array(columns, np.int8)[order],
        _stored(values)[order],
        np.stack(trigrams, axis=1),
    )


if __name__ == "__main__":
    require_extra("languages", "wordfreq")
    np.savez_compressed(language_evidence.FILE, allow_pickle=False, **build()._asdict())
