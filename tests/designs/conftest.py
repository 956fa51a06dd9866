import pytest

import bayesreport


@pytest.fixture
def rate():
    """Runs one conjugate-beta analysis, under a uniform prior unless another is given."""

    def run(**keys):
        analysis = {"id": "a", "plugin": "conjugate-beta", "prior": "uniform", **keys}
        return bayesreport.run({"title": "Test", "analyses": [analysis]}).analyses["a"]

    return run


@pytest.fixture
def sensitivity():
    """Runs a sensitivity analysis of a conjugate-beta analysis with the keys `target`."""

    def run(target, **keys):
        analyses = [
            {"id": "a", "plugin": "conjugate-beta", "prior": "uniform", **target},
            {"id": "s", "plugin": "sensitivity", "target": "a", **keys},
        ]
        return bayesreport.run({"title": "Test", "analyses": analyses}).analyses["s"]

    return run
