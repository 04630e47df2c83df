"""The paper's LSTM."""

from typing import Any

import keras
import tensorflow as tf

from senti_tf.layers.clipped_cell import ClippedCell, State


@keras.saving.register_keras_serializable("senti_tf")
class PeepholeLSTMCell(ClippedCell):
    """An LSTM with peepholes, whose gradient is clipped inside the gates:

    [zi, zf, zc, zo] = x W + h U + b        the gradient of this sum is clamped
    i = sigmoid(zi + pi * c)
    f = sigmoid(zf + pf * c)
    c' = f * c + i * tanh(zc)
    h' = sigmoid(zo + po * c') * tanh(c')
    """

    gates = 4
    state_count = 2

    def build(self, input_shape: Any) -> None:
        super().build(input_shape)
        self.peepholes = self.add_normal_weight("peepholes", 3, self.units)

    def step_weights(self) -> list[tf.Tensor]:
        return [*super().step_weights(), *tf.unstack(self.peepholes.value)]

    def step(self, projected: tf.Tensor, state: State, *weights: tf.Tensor) -> State:
        hidden, cell = state
        recurrent_kernel, peep_in, peep_forget, peep_out = weights
        stacked = self.clip_gradient(projected + hidden @ recurrent_kernel)
        to_input, to_forget, to_cell, to_output = tf.split(stacked, 4, axis=1)
        input_gate = tf.sigmoid(to_input + cell * peep_in)
        forget_gate = tf.sigmoid(to_forget + cell * peep_forget)
        cell = forget_gate * cell + input_gate * tf.tanh(to_cell)
        return tf.sigmoid(to_output + cell * peep_out) * tf.tanh(cell), cell
