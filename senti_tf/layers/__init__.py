"""The paper's layers, as ordinary Keras layers on padded, masked batches.

`packed` runs the same layers faster, for training and for the saved model. Importing this
package also lets Keras load a `.keras` file that holds any of them.
"""

from senti_tf.layers import packed
from senti_tf.layers.bayes_scorer import BayesScorer
from senti_tf.layers.clipped_gru import ClippedGRUCell
from senti_tf.layers.kim_cnn import KimCNN, PooledConvolution
from senti_tf.layers.ngram_scorer import NgramScorer
from senti_tf.layers.peephole_lstm import PeepholeLSTMCell
from senti_tf.layers.soft_vote import SoftVote
from senti_tf.layers.topic import TopicConcat, TopicVector

__all__ = [
    "BayesScorer",
    "ClippedGRUCell",
    "KimCNN",
    "NgramScorer",
    "PeepholeLSTMCell",
    "PooledConvolution",
    "SoftVote",
    "TopicConcat",
    "TopicVector",
    "packed",
]
