import numpy as np
import pytest
from pytest import approx
from scipy import stats

from bayesreport.kit.dispersion import dispersion


def test_large_counts_give_the_chi_square_test():
    counts, sizes = np.array([30_100, 29_700, 30_350, 29_900]), np.full(4, 100_000)
    usual = stats.chi2_contingency([counts, sizes - counts]).pvalue
    assert dispersion(counts, sizes).p_value == approx(usual, rel=1e-3)
    assert dispersion(counts, sizes / 7, binomial=False).p_value == approx(
        stats.chisquare(counts).pvalue, 1e-3
    )


def test_rows_that_are_all_or_nothing_are_worth_less_than_one_trial_each():
    found = dispersion(np.array([40] * 13 + [0] * 2), np.full(15, 40))
    assert found.p_value < 1e-20
    assert 600 / found.inflation == approx(stats.chi2.ppf(0.1, 14), rel=0.02)


@pytest.mark.parametrize(
    ("counts", "sizes"), [([3], [9]), ([0, 0], [5, 5]), ([5, 5], [5, 5]), ([0, 1], [1, 1])]
)
def test_some_rows_can_show_no_spread(counts, sizes):
    assert dispersion(np.array(counts), np.array(sizes)) is None


@pytest.mark.parametrize("binomial", [True, False])
@pytest.mark.parametrize(("rows", "largest", "rate"), [(2, 50, 0.1), (12, 500, 0.002), (200, 6, 0.05)])
def test_sparse_rows_raise_few_false_alarms(binomial, rows, largest, rate):
    random = np.random.default_rng(1)
    sizes = random.integers(2, largest, (1500, rows))
    counts = random.binomial(sizes, rate) if binomial else random.poisson(sizes * rate)
    found = [dispersion(*study, binomial=binomial) for study in zip(counts, sizes, strict=True)]
    assert np.mean([bool(each and each.p_value < 0.01) for each in found]) < 0.02
