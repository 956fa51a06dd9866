import numpy as np
import pytest

import bayesreport


def _listed(value):
    if isinstance(value, np.ndarray):
        return np.where(np.isnan(value), None, value).tolist()
    if isinstance(value, dict):
        return {key: _listed(inner) for key, inner in value.items()}
    return value


def _spec(rows=None, **keys):
    """An analysis `a` of the variables x0, x1, …, by default with a diffuse prior and unknown covariance."""
    if isinstance(rows, dict):
        groups = {name: np.array(own, dtype=float) for name, own in rows.items()}
        keys["data"] = {
            "columns": [f"x{j}" for j in range(next(iter(groups.values())).shape[1])],
            "groups": groups,
        }
    elif rows is not None:
        rows = np.array(rows, dtype=float)
        keys["data"] = {"columns": [f"x{index}" for index in range(rows.shape[1])], "rows": rows}
    own = {"id": "a", "plugin": "normal-missing-data", "prior": "diffuse", "covariance": "unknown"}
    return {"title": "Test", "analyses": [own | _listed(keys)]}


@pytest.fixture
def spec():
    return _spec


@pytest.fixture
def analyse():
    return lambda rows=None, **keys: bayesreport.run(_spec(rows, **keys)).analyses["a"].values


@pytest.fixture
def judge():
    """The verdict, the names of the failed checks, and page one."""

    def run(rows=None, **keys):
        found = bayesreport.run(_spec(rows, **keys)).analyses["a"]
        failed = [each.check.name for each in found.judgement.checks if not each.check.passed]
        return found.verdict, failed, " ".join(map(str, found.findings))

    return run


@pytest.fixture
def random():
    return np.random.default_rng(1973)


@pytest.fixture
def covariance(random):
    def make(size, strength=2):
        root = random.normal(size=(size, size + strength)) * random.uniform(0.3, 3, (size, 1))
        return root @ root.T / (size + strength)

    return make


@pytest.fixture
def sample(random):
    """Correlated rows about zero, in which each value is missing with the given chance."""

    def make(count, size, missing=0.0, correlation=0.6):
        root = np.linalg.cholesky(correlation ** np.abs(np.subtract.outer(range(size), range(size))))
        rows = random.normal(size=(count, size)) @ root.T
        return np.where(random.random(rows.shape) < missing, np.nan, rows)

    return make
