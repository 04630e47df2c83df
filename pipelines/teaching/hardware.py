"""Where the transformers run: on a GPU if PyTorch finds one, and else on the CPU."""

from collections.abc import Iterator, Sequence

import torch

HAS_GPU = torch.cuda.is_available()
DEVICE = "cuda" if HAS_GPU else "cpu"
# Without instructions for it, bfloat16 is tens of times slower than float32.
HAS_BFLOAT16 = (
    torch.cuda.is_bf16_supported(including_emulation=False)
    if HAS_GPU
    else any(map(torch.cpu.get_capabilities().get, ["avx512_bf16", "amx_bf16", "bf16"]))
)
INFERENCE_TYPE = torch.bfloat16 if HAS_BFLOAT16 else torch.float32
# A CPU is fastest on batches that stay in its cache, and a GPU on the largest that it can hold.
PIECES_PER_BATCH = 32_768 if HAS_GPU else 1_024


def batches(lengths: Sequence[int], pieces: int) -> Iterator[list[int]]:
    """Rows of similar length, so that little is padding, with about so many pieces in all."""
    batch: list[int] = []
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and lengths[row] * (len(batch) + 1) > pieces:
            yield batch
            batch = []
        batch.append(row)
    yield batch
