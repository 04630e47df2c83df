"""A training run as a program to copy and vary. It takes the flags of `senti-tf train`."""

import sys

from senti_tf.cli import train
from senti_tf.cli.main import run_command

if __name__ == "__main__":
    run_command(train, sys.argv[1:])
