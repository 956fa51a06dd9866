"""Many groups, pairs, strata and proxies, against integrals, exact sums and draws made another way."""

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, stats

from bayesreport import InputError
from bayesreport_conjugate_beta.maths.best import highest_paired
from bayesreport_conjugate_beta.maths.differences import Differences
from bayesreport_conjugate_beta.maths.mixture import Mixture
from bayesreport_conjugate_beta.maths.proxy import Assisted

DRAWS = 400_000


def typed(*counts):
    return {"groups": {"ABCDEFGH"[i]: {"successes": s, "trials": n} for i, (s, n) in enumerate(counts)}}


def rows(header, counted):
    return header + "\n" + "".join(f"{row}\n" * count for row, count in counted.items())


def test_the_best_of_three_has_exact_fractions(rate):
    # The distribution functions are x², x³ and x⁴, so the highest has x⁹.
    result = rate(data=typed((1, 1), (2, 2), (3, 3), (0, 0)), compare={"best": "highest"})
    assert [result[f"groups.{name}.prob_best"] for name in "ABC"] == approx([2 / 9, 3 / 9, 4 / 9], abs=1e-9)
    assert result["groups.A.expected_loss"] == approx(9 / 10 - 2 / 3, abs=1e-9)
    assert (result["best"], result["groups.D.prob_best"]) == ("C", None)
    assert "There are no data for “D”." in result.findings


@pytest.mark.parametrize("prior", [{"prior": "jeffreys"}, {"prior": {"alpha": 2, "beta": 90}, "robust": 0.2}])
@pytest.mark.parametrize(
    "counts", [((0, 10), (3 * 10**7, 10**9)), ((3, 10**9), (0, 10**9)), ((9, 9), (50, 50))]
)
def test_the_lowest_of_two_is_their_comparison(rate, prior, counts):
    found = rate(data=typed(*counts), compare={"best": "lowest", "baseline": "A"}, **prior)["groups"]
    assert found["B"]["prob_best"] == approx(found["B"]["difference"]["prob_negative"], abs=1e-7)
    gap = found["B"]["expected_loss"] - found["A"]["expected_loss"]
    assert gap == approx(found["B"]["difference"]["mean"], rel=1e-5)


def test_a_thousand_equal_groups_share_the_chance(rate):
    groups = {f"g{index}": {"successes": 0, "trials": 0 if index else 1} for index in range(2)}
    groups |= {f"h{index}": {"successes": 0, "trials": 1} for index in range(999)}
    result = rate(data={"groups": groups}, compare={"best": "lowest"})
    assert result["groups.h7.prob_best"] == approx(1e-3)
    assert result["groups.h7.expected_loss"] == approx(1 / 3 - 1 / 2001, abs=1e-9)
    assert result.findings[0] == "No group is clearly the best."


@pytest.mark.parametrize("prior", [(1, 1), (0.5, 0.5), (0.2, 9.8)])
def test_differences_at_once_agree_with_one_at_a_time(prior):
    random = np.random.default_rng(2)
    trials = (10 ** random.uniform(0, 7, (2, 12))).astype(int)
    won = random.binomial(trials, random.choice([0, 1e-3, 0.3, 1], 12))
    found = Differences(*(Mixture.beta(*prior).updated(s, n - s) for s, n in zip(won, trials, strict=True)))
    exact = [found.exact(entry) for entry in range(12)]
    for gap in (0, -0.01):
        assert found.below(gap) == approx([each.prob_past(gap, False) for each in exact], abs=1e-4)
    masses = [each.prob_past(gap, False) for each, gap in zip(exact, found.quantile(0.025), strict=True)]
    assert masses == approx([0.025] * 12, abs=1e-4)


def two_columns(table, counted, **keys):
    data = {"file": table(rows("new,old", counted)), "success": 1}
    return {
        "data": {**data, "column": "new"},
        "control": {"prior": "uniform", "data": {**data, "column": "old"}},
        **keys,
    }


def test_pairs_are_a_dirichlet(rate, table):
    result = rate(**two_columns(table, {"1,1": 30, "1,0": 9, "0,1": 2, "0,0": 14, "1,": 1}, margin=0.05))
    both, new, old, _ = np.random.default_rng(1).dirichlet([30.5, 9.5, 2.5, 14.5], DRAWS).T
    assert result["difference.prob_positive"] == approx(stats.beta.sf(0.5, 9.5, 2.5))
    assert (result["difference.mean"], result["difference.sd"]) == approx(
        (7 / 57, (new - old).std()), rel=4e-3
    )
    assert result["difference.prob_above_margin"] == approx(np.mean(new - old > 0.05), abs=2e-3)
    for name, draws in {
        "difference": new - old,
        "ratio": (both + new) / (both + old),
        "odds_ratio": new / old,
    }.items():
        assert [np.mean(draws < end) for end in result[f"{name}.eti"]] == approx([0.025, 0.975], abs=1e-3)


def test_identical_arms_are_a_result(rate, table):
    result = rate(**two_columns(table, {"1,1": 30, "0,0": 14}))
    assert (result["difference.prob_positive"], result["difference.median"]) == approx((0.5, 0))
    assert "does not differ clearly" in result.findings[0]


def test_three_ways_to_pair_agree(rate, table):
    outcomes = [(1, 1)] * 8 + [(1, 0)] * 5 + [(0, 1)] + [(0, 0)] * 3
    long = [f"{i},new,{new}" for i, (new, _) in enumerate(outcomes)]
    long += [f"{i},old,{old}" for i, (_, old) in enumerate(outcomes)][::-1]
    long.append("99,old,1")
    data = {"file": table("\n".join(["item,model,ok", *long])), "column": "ok", "success": 1, "pair": "item"}
    new, old = ({**data, "where": {"model": name}} for name in ("new", "old"))
    arms = rate(data=new, control={"prior": "uniform", "data": old})
    groups = rate(data={**data, "by": "model"}, compare={"baseline": "old", "best": "highest"})["groups.new"]
    assert groups["difference"] == arms["difference"]
    assert groups["prob_best"] == arms["difference.prob_positive"] == approx(stats.beta.sf(0.5, 5.5, 1.5))
    behind = integrate.quad(lambda share: (1 - 2 * share) * stats.beta.pdf(share, 5.5, 1.5), 0, 0.5)[0]
    assert groups["expected_loss"] == approx(behind * 7 / 19)


@pytest.mark.parametrize(("items", "groups"), [(25, 3), (1500, 11)])
def test_the_best_of_paired_groups_is_that_of_the_full_dirichlet(items, groups):
    random = np.random.default_rng(3)
    outcomes = random.normal(size=(items, 1)) + random.normal(0, 1.5, (items, groups)) < 0.3
    cells = np.bincount(outcomes @ 2 ** np.arange(groups), minlength=2**groups) + 2 / 2**groups
    bits = np.arange(2**groups)[:, None] >> np.arange(groups) & 1
    rates = random.dirichlet(cells, 40_000 if groups == 3 else 4_000) @ bits
    wins = np.bincount(rates.argmax(1), minlength=groups) / len(rates)
    found = highest_paired(outcomes, 1, 0.5, 2, 40_000)
    assert found.chances == approx(wins, abs=4 * 0.5 / len(rates) ** 0.5)


@pytest.mark.parametrize(
    "counts", [[(81, 87, 234, 270), (192, 263, 55, 80)], [(0, 30, 1, 9), (2, 5, 0, 40), (0, 3, 0, 10**3)]]
)
def test_strata_are_a_weighted_sum(rate, counts):
    first, second = (typed(*(row[start : start + 2] for row in counts)) for start in (0, 2))
    result = rate(data=first, control={"prior": "uniform", "data": second}, margin=0.01)
    s, n, t, m = np.transpose(counts)
    weights, random = (n + m) / (n + m).sum(), np.random.default_rng(1)
    one, other = (
        random.beta(won + weights, tried - won + weights, (DRAWS, len(s))) for won, tried in ((s, n), (t, m))
    )
    gaps = (one - other) @ weights
    assert result["difference.prob_positive"] == approx(np.mean(gaps > 0), abs=2e-3)
    assert result["difference.prob_above_margin"] == approx(np.mean(gaps > 0.01), abs=2e-3)
    assert [np.mean(gaps < end) for end in result["difference.eti"]] == approx([0.025, 0.975], abs=1e-3)
    assert np.mean(one @ weights / (other @ weights) < result["ratio.median"]) == approx(0.5, abs=3e-3)
    assert result["groups.A.difference.prob_positive"] == approx(np.mean(one[:, 0] > other[:, 0]), abs=2e-3)


def test_one_stratum_is_no_stratum(rate):
    one, other = {"successes": 3, "trials": 10**9}, {"successes": 9, "trials": 10**9}
    plain = rate(data=one, control={"prior": "uniform", "data": other})
    split = rate(data={"groups": {"A": one}}, control={"prior": "uniform", "data": {"groups": {"A": other}}})
    for path in ("difference.prob_positive", "difference.eti", "ratio.eti"):
        assert split[path] == approx(plain[path], rel=1e-3, abs=0)


@pytest.mark.parametrize(
    ("successes", "failures", "unlabelled"),
    [
        ([57, 0], [0, 3], [1843, 97]),
        ([5, 1], [1, 4], [20, 9]),
        ([30, 0], [0, 0], [3000, 2]),
        ([9, 2], [1, 8], [50, 10]),
    ],
)
def test_a_proxy_gives_the_exact_mixture(successes, failures, unlabelled):
    a, b = np.add(successes, 0.5), np.add(failures, 0.5)
    masses = np.convolve(
        *(stats.betabinom.pmf(np.arange(u + 1), u, *ab) for u, *ab in zip(unlabelled, a, b, strict=True))
    )
    hidden = np.arange(len(masses))
    exact = stats.beta(a.sum() + hidden, b.sum() + hidden[::-1])
    found = Assisted(1, 1, *map(np.array, (successes, failures, unlabelled))).posterior()
    assert found.mean() == approx((a + b + unlabelled) @ (a / (a + b)) / (a + b + unlabelled).sum(), rel=1e-9)
    for mass in (0.005, 0.025, 0.5, 0.975):
        assert masses @ exact.cdf(found.quantile(mass)) == approx(mass, abs=5e-4)


def test_a_perfect_proxy_at_a_high_rate_says_what_it_was_worth(rate, table):
    file = table(rows("judge,expert", {"pass,pass": 60, "fail,fail": 8, "pass,": 900, "fail,": 40}))
    data = {"file": file, "column": "expert", "success": "pass", "proxy": "judge"}
    result = rate(data={**data, "target_sd": 0.01})
    assert 100 < result["proxy.worth"] < 940
    # Labelling that many more rows, with outcomes as the model expects them, meets the target on average.
    more, random, variances = result["proxy.labels_needed"], np.random.default_rng(1), []
    extra = np.round(more * np.array([900, 40]) / 940).astype(int)
    for won in random.binomial(extra, random.beta([60.5, 0.5], [0.5, 8.5], (150, 2))):
        after = Assisted(1, 1, np.add(won, [60, 0]), extra - won + [0, 8], [900, 40] - extra)
        variances.append(after.posterior().variance())
    assert np.mean(variances) ** 0.5 == approx(0.01, rel=0.06)
    assert rate(data={**data, "target_sd": 0.001})["proxy.labels_needed"] is None


TWO = typed((1, 2), (2, 3))
LONG = {"column": "ok", "success": 1, "by": "m", "pair": "i"}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"compare": {"best": "highest"}}, "needs groups"),
        ({"data": TWO, "compare": {}}, "'best' or 'baseline'"),
        ({"data": TWO, "compare": {"baseline": "Z"}}, "no group 'Z'"),
        ({"data": typed((1, 2), (0, 0)), "compare": {"best": "lowest"}}, "2 groups with trials"),
        ({"data": TWO, "compare": {"best": "lowest"}, "control": {"prior": "uniform"}}, "baseline"),
        (
            {"data": TWO, "compare": {"baseline": "A"}, "claim": "groups.A.difference.mean > 0"},
            "is the baseline",
        ),
        ({"data": TWO, "margin": 0.1}, "needs a control"),
        ({"control": {"prior": "uniform", "data": TWO}}, "both arms"),
        (
            {"data": typed((1, 2), (0, 0)), "control": {"prior": "uniform", "data": typed((0, 0), (1, 2))}},
            "no stratum",
        ),
        ({"data": typed((3, 2))}, "2 trials; got 3"),
    ],
)
def test_a_comparison_that_cannot_be_made_is_refused(rate, keys, message):
    with pytest.raises(InputError, match=message):
        rate(**keys)


@pytest.mark.parametrize(
    ("text", "data", "keys", "message"),
    [
        ("i,m,ok\n1,a,1\n1,b,0\n1,a,0\n", LONG, {"compare": {"baseline": "a"}}, r"csv:4:1.*comes twice"),
        ("i,m,ok\n1,a,1\n,b,0\n", LONG, {"compare": {"baseline": "a"}}, r"csv:3:1.*cannot be paired"),
        ("i,m,ok\n1,a,1\n2,b,0\n", LONG, {"compare": {"baseline": "a"}}, "no item"),
        ("i,m,ok\n1,a,1\n1,b,0\n", LONG, {}, "needs by and compare"),
        ("p,ok\na,1\nb,\n", {"column": "ok", "success": 1, "proxy": "p"}, {"robust": 0.1}, "one Beta"),
    ],
)
def test_rows_that_cannot_be_matched_are_refused(rate, table, text, data, keys, message):
    with pytest.raises(InputError, match=message):
        rate(data={"file": table(text), **data}, **keys)
