"""The distribution of a sum of independent counts."""

import numpy as np

from bayesreport.kit.numerics import Array


def convolved(parts: list[Array]) -> Array:
    """From each term's masses at 0, 1, 2 …, those of the sum, to within 1e-16."""
    if len(parts) == 1:
        return np.asarray(parts[0] / parts[0].sum())
    one, other = convolved(parts[::2]), convolved(parts[1::2])
    size = len(one) + len(other) - 1
    padded = 1 << size.bit_length()
    product = np.fft.rfft(one, padded) * np.fft.rfft(other, padded)
    return np.maximum(np.fft.irfft(product, padded)[:size], 0)
