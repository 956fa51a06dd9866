import pytest

import bayesreport


@pytest.fixture
def events():
    """Runs one conjugate-gamma analysis, under Jeffreys's prior unless another is given, and any `others`."""

    def run(*others, **keys):
        own = {"id": "a", "plugin": "conjugate-gamma", "prior": "jeffreys", **keys}
        if isinstance(own.get("data"), tuple):
            own["data"] = dict(zip(("events", "exposure"), own["data"], strict=True))
        analyses = bayesreport.run({"title": "Test", "analyses": [own, *others]}).analyses
        return analyses if others else analyses["a"]

    return run


@pytest.fixture
def log(desk):
    """The keys of a table with a row for each (site, events, hours)."""

    def write(rows, **keys):
        lines = ["site,faults,hours", *(",".join(map(str, row)) for row in rows)]
        file = desk.write("log.csv", "\n".join(lines) + "\n")
        return {"file": str(file), "events": "faults", "exposure": "hours", **keys}

    return write
