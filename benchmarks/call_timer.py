"""Times `predict` for `call_sizes`, with whichever senti_tf is on the path.

Each line in is `[model name, batches]`, and each line out the median `[seconds, CPU seconds]`.
"""

import functools
import json
import statistics
import sys
import time

import senti_tf


def main() -> None:
    load = functools.cache(senti_tf.load)
    for line in sys.stdin:
        name, batches = json.loads(line)
        model, times = load(name), []
        for batch in batches:
            wall, cpu = time.perf_counter(), time.process_time()
            model.predict(batch)
            times.append((time.perf_counter() - wall, time.process_time() - cpu))
        print(json.dumps(list(map(statistics.median, zip(*times, strict=True)))), flush=True)


if __name__ == "__main__":
    main()
