"""The GRU that the paper tried in the LSTM's place."""

import keras
import tensorflow as tf

from senti_tf.layers.clipped_cell import ClippedCell, State


@keras.saving.register_keras_serializable("senti_tf")
class ClippedGRUCell(ClippedCell):
    """A GRU in which the gradients of both projections are clamped:

    [xr, xu, xc] = x W + b,  [hr, hu, hc] = h U
    r = sigmoid(xr + hr),  u = sigmoid(xu + hu)
    h' = (1 - u) * h + u * tanh(xc + r * hc)
    """

    gates = 3
    state_count = 1

    def step(self, projected: tf.Tensor, state: State, *weights: tf.Tensor) -> State:
        (hidden,), (recurrent_kernel,) = state, weights
        x_reset, x_update, x_new = tf.split(self.clip_gradient(projected), 3, axis=1)
        h_reset, h_update, h_new = tf.split(self.clip_gradient(hidden @ recurrent_kernel), 3, 1)
        candidate = tf.tanh(x_new + tf.sigmoid(x_reset + h_reset) * h_new)
        return (hidden + tf.sigmoid(x_update + h_update) * (candidate - hidden),)
