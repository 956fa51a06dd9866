"""R-hat, effective draws and Monte Carlo error. Traces have the axes (quantity, chain, step)."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from bayesreport_normal_missing_data.maths.linear import Floats


@dataclass(frozen=True)
class Mixing:
    """The split R-hat and the effective draws of some quantities, both from their ranks."""

    rhat: Floats
    effective: Floats

    @classmethod
    def of(cls, traces: Floats) -> "Mixing":
        halves = _halves(traces)
        scores = _normal_scores(halves)
        # Chains may agree on the centre and not on the spread, which distances from the median show.
        folded = _normal_scores(np.abs(halves - np.median(halves, axis=(1, 2), keepdims=True)))
        return cls(np.maximum(_rhat(scores), _rhat(folded)), _effective(scores))

    @classmethod
    def of_parts(cls, parts: Iterable[Floats]) -> "Mixing":
        each = [cls.of(traces) for traces in parts]
        return cls(np.hstack([one.rhat for one in each]), np.hstack([one.effective for one in each]))

    def meets(self, rhat: float, effective: float) -> bool:
        return bool(self.rhat.max() <= rhat and self.effective.min() >= effective)


def standard_error(series: Floats, chains: int) -> float:
    """That of the average of draws given chain after chain, or of independent draws if `chains` is 0."""
    spread = float(series.std())
    if spread == 0:
        return 0.0
    if not chains:
        return spread / float(np.sqrt(len(series)))
    halves = _halves(((series - series.mean()) / spread).reshape(1, chains, -1))
    return spread / float(np.sqrt(_effective(halves)[0] if np.ptp(halves) else len(series)))


def _halves(traces: Floats) -> Floats:
    length = traces.shape[2] // 2
    return np.concatenate([traces[:, :, :length], traces[:, :, -length:]], axis=1)


def _normal_scores(traces: Floats) -> Floats:
    from scipy.special import ndtri

    flat = traces.reshape(len(traces), -1)
    total = flat.shape[1]
    scores = np.empty(flat.shape)
    np.put_along_axis(
        scores, flat.argsort(axis=1), ndtri((np.arange(total) + 0.625) / (total + 0.25)), axis=1
    )
    return scores.reshape(traces.shape)


def _variances(traces: Floats) -> tuple[Floats, Floats]:
    """The variance within chains, and over all of them."""
    within = traces.var(axis=2, ddof=1).mean(axis=1)
    return within, within * (1 - 1 / traces.shape[2]) + traces.mean(axis=2).var(axis=1, ddof=1)


def _rhat(traces: Floats) -> Floats:
    within, overall = _variances(traces)
    return np.sqrt(overall / within)


def _effective(traces: Floats) -> Floats:
    """Sums autocorrelations in pairs for as long as these stay positive and falling (Geyer's rule)."""
    _, chains, length = traces.shape
    spectra = np.fft.rfft(traces - traces.mean(axis=2, keepdims=True), 2 * length)
    power = (spectra.real**2 + spectra.imag**2).mean(axis=1)
    autocovariance = np.fft.irfft(power)[:, : length - length % 2] / (length - 1)
    within, overall = _variances(traces)
    autocorrelation = 1 - (within[:, None] - autocovariance) / overall[:, None]
    pairs = np.minimum.accumulate(autocorrelation[:, ::2] + autocorrelation[:, 1::2], axis=1)
    effective: Floats = chains * length / np.maximum(2 * np.maximum(pairs, 0).sum(axis=1) - 1, 1)
    return effective
