import pytest

import bayesreport


def run(spec, **options):
    return bayesreport.run(spec, plugins_dir="mine", **options)


def link(name, source, **keys):
    return {"id": name, "plugin": "gauge", "x": 1, "prior": f"{{{{ {source}.as_prior }}}}", **keys}


def test_look_ups_point_up_or_down_and_overrides_follow_them(gauge):
    spec = gauge(link("c", "b.1"), link("b.1", "g"))
    assert [run(spec)[f"{name}.x"] for name in ("g", "b.1", "c")] == [77, 78, 79]
    assert run(spec, overrides={"g.x": 5})["c.x"] == 7


def test_an_analysis_that_uses_another_keeps_its_own_findings(desk, gauge):
    user = 'br.Result({}, lambda: [br.Finding("Twice is {x}.", x=2 * context.analysis("g").value("x"))])'
    desk.write(
        "mine/user.py",
        "import bayesreport as br\n@br.hookimpl\ndef bayesreport_analysis():\n"
        f"    return br.Analysis('user', br.Params, lambda keys, context: {user})",
    )
    results = run(gauge(link("b", "g"), {"id": "u", "plugin": "user"}))
    assert [analysis.about for analysis in results.analyses.values()] == [None] * 3
    assert results.analyses["u"].findings == ["Twice is 154."]


def test_a_tipping_point_can_lie_up_the_chain(gauge):
    study = {"id": "s", "plugin": "sensitivity", "target": "c", "track": "x"}
    study |= {"tipping": {"vary": "g.x", "from": 0, "to": 99}}
    study |= {"scenarios": {"Both": {"g.x": 0, "x": 10}, "Cut": {"g.x": 0, "b.prior": 3}}}
    results = run(gauge(link("b", "g"), link("c", "b", claim="x > 50"), study))
    assert results["s.tipping.at"] == pytest.approx([48])
    assert [results[f"s.scenarios.{name}.tracked.x"] for name in ("Both", "Cut")] == [11, 5]


def test_doubt_passes_down_the_chain(gauge):
    def verdict(**keys):
        return run(gauge(link("b", "g"), link("c", "b", claim="x > 50"), **keys)).analyses["c"].verdict

    assert verdict() == "holds"
    assert verdict(faults={"drift": {}}) == "undecided"
    assert verdict(faults={"drift": {"bears_on": ["y"]}}) == "holds"
    assert verdict(faults={"drift": {}}, accept={"drift": "Known."}) == "holds"


@pytest.mark.parametrize(
    ("others", "expected"),
    [
        ([link("a", "a")], "'a' draws on itself, in the circle a → a"),
        ([link("a", "b"), link("b", "c"), link("c", "a")], "a → b → c → a|b → c → a → b|c → a → b → c"),
        ([link("a", "gg")], "did you mean 'g'"),
        ([link("a", "g", y="{{ g.z }}")], "y: there is no value 'z'"),
        ([link("a", "g", y="{{ g.none }}")], "'g' has no none to give"),
        ([link("a", "g", faults="{{ g.x }}")], "faults: must be a mapping"),
        ([link("a", "s"), {"id": "s", "plugin": "sensitivity", "target": "a"}], "draws on itself"),
    ],
)
def test_faulty_look_ups(gauge, others, expected):
    with pytest.raises(bayesreport.InputError, match=expected):
        run(gauge(*others))


def test_a_long_chain_needs_no_deep_recursion(gauge):
    links = [link(f"a{index}", f"a{index - 1}" if index else "g") for index in reversed(range(600))]
    assert run(gauge(*links))["a599.x"] == 677


def test_a_new_name_in_an_override_may_hold_dots(gauge):
    overrides = {"g.faults.a.b.repairs": [1], "g.faults.a.c.better": True}
    entry = run(gauge(), overrides=overrides).spec.entries["g"]
    assert {name: fault.better for name, fault in entry.params.faults.items()} == {"a.b": False, "a.c": True}
