import numpy as np
import pytest
from scipy import optimize, special

import bayesreport

COLUMNS = {
    "trials": ("successes", "trials"),
    "events": ("events", "exposure"),
    "estimates": ("estimate", "se"),
}


def typed(kind, first, second):
    pairs = enumerate(zip(first, second, strict=True), 1)
    return {"groups": {f"G{n}": dict(zip(COLUMNS[kind], map(float, pair), strict=True)) for n, pair in pairs}}


@pytest.fixture
def pooled():
    """Runs one analysis of groups G1, G2, …, and any `others`. A prior may be (mean, sd, scale)."""

    def run(kind, first, second, prior="weak", others=(), **keys):
        if isinstance(prior, tuple):
            prior = {"centre": {"mean": prior[0], "sd": prior[1]}, "spread": {"half_normal": prior[2]}}
        own = {
            "id": "a",
            "plugin": "hierarchical-pooling",
            "prior": prior,
            "data": typed(kind, first, second),
        }
        analyses = bayesreport.run({"title": "Test", "analyses": [own | keys, *others]}).analyses
        return analyses if others else analyses["a"]

    return run


def _legendre(low, high, count):
    nodes, weights = special.roots_legendre(count)
    half = np.maximum(high - low, 0)[..., None] / 2
    return low[..., None] + half * (nodes + 1), half * weights


def dense_grid(kind, first, second, prior, x, count=48):
    """P(η < x) for the centre, the average, a new group and each group, and P(τ < t) at some t.

    It shares nothing with the plugin: nested Gauss–Legendre rules, with every range cut at x.
    """
    mean, sd, scale = prior
    groups = list(zip(first, second, strict=True))

    def log_likelihood(eta, y, n):
        if kind == "trials":
            return y * special.log_expit(eta) + (n - y) * special.log_expit(-eta)
        return y * eta - n * np.exp(np.minimum(eta, 200)) if kind == "events" else -0.5 * ((eta - y) / n) ** 2

    def support(log, low, high):
        for _ in range(5):
            points = np.linspace(low, high, 24, axis=-1)
            values = log(points)
            held = values > values.max(axis=-1, keepdims=True) - 24
            step = (high - low) / 23
            low, high = low + step * (held.argmax(-1) - 1), high - step * (held[..., ::-1].argmax(-1) - 1)
        return low, high

    def group(mu, tau, y, n):
        def log(eta):
            return log_likelihood(eta, y, n) - 0.5 * ((eta - mu[:, None]) / tau) ** 2 - np.log(tau)

        low, high = support(log, mu - 60 * tau, mu + 60 * tau)
        cut = np.clip(x, low, high)
        sides = [_legendre(low, cut, count), _legendre(cut, high, count)]
        top = np.maximum(*(log(eta).max(axis=1) for eta, _ in sides))
        below, above = ((np.exp(log(eta) - top[:, None]) * w).sum(axis=1) for eta, w in sides)
        return top + np.log(below + above), below / (below + above)

    def at_spread(tau):
        def log(mu):
            return sum(group(mu, tau, *each)[0] for each in groups) - 0.5 * ((mu - mean) / sd) ** 2

        low, high = support(log, np.array(mean - 9.0 * sd), np.array(mean + 9.0 * sd))
        level = x - tau**2 / 2 * (kind == "events")
        if kind == "trials":
            z = np.linspace(-8, 8, 801)
            gap = lambda mu: np.average(special.expit(mu + tau * z), weights=np.exp(-z * z / 2))  # noqa: E731
            level = optimize.brentq(lambda mu: gap(mu) - special.expit(x), -500, 500)
        cuts = np.sort(np.clip([low, x, level, high], low, high))
        mu, weights = (each.ravel() for each in _legendre(cuts[:-1], cuts[1:], count))
        logs = log(mu)
        weights = weights * np.exp(logs - logs.max())
        events = [mu < x, mu < level, special.ndtr((x - mu) / tau)]
        events += [group(mu, tau, *each)[1] for each in groups]
        return logs.max() + np.log(weights.sum()) - 0.5 * (tau / scale) ** 2, events @ weights / weights.sum()

    edges = scale * np.append(0, np.geomspace(1e-4, 9, 18))
    taus, widths = _legendre(edges[:-1], edges[1:], 8)
    logs, below = zip(*map(at_spread, taus.ravel()), strict=True)
    weights = widths.ravel() * np.exp(logs - np.max(logs))
    weights /= weights.sum()
    return weights @ np.array(below), edges[1:], np.cumsum(weights.reshape(taus.shape).sum(axis=1))


@pytest.fixture
def grid():
    return dense_grid
