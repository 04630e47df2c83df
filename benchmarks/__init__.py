"""Speed and load measurements. `python -m benchmarks --help` lists them."""
