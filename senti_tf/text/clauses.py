"""Which tokens part two clauses or end a sentence, in each text's own language."""

import tomllib

import numpy as np
import tensorflow as tf

from senti_tf.text import language, packing
from senti_tf.text.tokens import CONTINUES, Tokens
from senti_tf.text.vocabulary import HARD_BREAKS, SOFT_BREAKS, WORD_START, Vocabulary

# A token's role has its break in the two low bits, and then two flags.
SOFT, HARD = 1, 3  # a hard break counts as this many soft ones, and more makes no difference
ENDS_SENTENCE, REFERS_BACK = 4, 8
_ROLE_OF_LIST = {"joins": SOFT, "turns": HARD, "refers_back": REFERS_BACK}


class Roles:
    def __init__(self, vocabulary: Vocabulary) -> None:
        names, ids = language.names(), vocabulary.ids()
        roles = np.zeros((len(vocabulary), len(names)), np.int8)
        roles[[ids[word] for word in SOFT_BREAKS]] = SOFT
        roles[[ids[word] for word in HARD_BREAKS]] = HARD
        roles[[not word.strip(".!?") for word in vocabulary.words]] |= ENDS_SENTENCE
        for name, grammar in tomllib.loads(vocabulary.grammar).items():
            mark = WORD_START if vocabulary.has_pieces and name != "en" else ""
            for kind, role in _ROLE_OF_LIST.items():
                for word in grammar.get(kind, "").split():
                    if word_id := ids.get(mark + word, ids.get(word)):
                        roles[word_id, names.index(name)] |= role
        has_role = roles.any(axis=1)
        self._slots = tf.constant(np.cumsum(has_role) * has_role, tf.int16)
        self._roles = tf.constant(np.r_[0 * roles[:1], roles[has_role]])

    def __call__(self, tokens: Tokens) -> tf.Tensor:
        """int32 [tokens]. A piece that only begins a word has no role."""
        slots = tf.cast(packing.gather_scalars(self._slots, tokens.ids), tf.int32)
        slots = tf.where(tf.equal(tf.pad(tokens.joins, [[0, 1]])[1:], CONTINUES), 0, slots)
        languages = packing.gather_scalars(tokens.languages, tokens.rows)
        return tf.cast(tf.gather_nd(self._roles, tf.stack([slots, languages], 1)), tf.int32)
