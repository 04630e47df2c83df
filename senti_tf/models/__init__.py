"""One builder per member, and the ensemble that votes."""

from senti_tf.models.registry import register_member

__all__ = ["register_member"]
