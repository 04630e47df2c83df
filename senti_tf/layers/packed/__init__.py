"""Fast forms of the layers, for batches that hold every text's tokens end to end."""

from senti_tf.layers.packed.convolution import PackedConvolution
from senti_tf.layers.packed.inputs import EncodeText, PackIds
from senti_tf.layers.packed.padded_body import PaddedBody
from senti_tf.layers.packed.passages import CutPassages, WeighPassages
from senti_tf.layers.packed.recurrence import PackedRNN
from senti_tf.layers.packed.topic_vector import PackedTopicVector
from senti_tf.layers.packed.word_embedding import WordEmbedding

__all__ = [
    "CutPassages",
    "EncodeText",
    "PackIds",
    "PackedConvolution",
    "PackedRNN",
    "PackedTopicVector",
    "PaddedBody",
    "WeighPassages",
    "WordEmbedding",
]
