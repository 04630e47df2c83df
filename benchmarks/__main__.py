import sys

from benchmarks import command
from senti_tf.cli.main import run_command

if __name__ == "__main__":
    run_command(command, sys.argv[1:])
