"""Makes `python -m senti_tf` the same as `senti-tf`."""

from senti_tf.cli.main import main

if __name__ == "__main__":
    main()
