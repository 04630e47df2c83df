"""One builder per member, and the ensemble that votes."""

from senti_tf.models.classifier import build_classifier
from senti_tf.models.registry import register_member

__all__ = ["build_classifier", "register_member"]
