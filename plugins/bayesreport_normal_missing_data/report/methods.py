"""What the appendix says."""

from collections.abc import Iterator, Sequence

import numpy as np

from bayesreport import Check, Formula, Methods, Plural, Text, Topic, Value, sentences
from bayesreport.kit.wording import as_typed
from bayesreport_normal_missing_data.maths.linear import correlation, sds
from bayesreport_normal_missing_data.maths.marginals import Student
from bayesreport_normal_missing_data.plans import Work
from bayesreport_normal_missing_data.report.wording import Wording
from bayesreport_normal_missing_data.study import Study
from bayesreport_normal_missing_data.values import error_of

_POSTERIOR = (
    r"\mu \mid \Sigma, s \,\sim\, N(J^{-1}h,\; J^{-1}), \quad "
    r"J = \Lambda + \sum_o n_o \Sigma_{oo}^{-1}, \quad h = \Lambda m + \sum_o \Sigma_{oo}^{-1} s_o"
)
_BREAK_EVEN = r"a_0 = \frac{\rho^2}{1/n - (1 - \rho^2)/r}"
_BREAK_EVEN_WITH_PRIOR = r"a_0 = r + \lambda_{\max}\left(\Sigma_{11}\,(A B^{-1} A^{T} - C)\right)"


def methods(work: Work, checks: Sequence[Check]) -> Methods:
    study, names = work.study, {check.name for check in checks}
    topics: dict[Topic, object] = {
        "posterior": study.patterns,
        "model_check": names & {"outliers", "shape", "stated_covariance"},
        "prior_check": "prior_conflict" in names,
        "diagnostics": study.draws,
    }
    formulas = [Formula(_POSTERIOR, "posterior")] * study.has_partial_rows
    if work.recovery:
        formulas.append(Formula(_BREAK_EVEN_WITH_PRIOR if study.prior else _BREAK_EVEN, "break-even"))
    return Methods(
        model=sentences(*_model(study)),
        prior=sentences(*_priors(study)),
        method=sentences(*_method(study), *_plans(work)),
        error=_error(study),
        seed=study.keys.seed if study.known is None or study.keys.imputations else None,
        covers=[topic for topic, given in topics.items() if given],
        formulas=formulas,
    )


def _model(study: Study) -> Iterator[Text]:
    if study.subjects.groups:
        yield Text(
            "Rows are independent and normal. Each group has its own means, and all share one covariance."
        )
    else:
        yield Text("Rows are independent draws from one normal distribution.")
    if study.keys.logged:
        yield Text(
            "The model takes the natural logarithm of {names}.", names=Wording(study).names(study.keys.logged)
        )
    if study.patterns and study.patterns.complete < study.patterns.rows:
        yield Text(
            "Apart from any stated shift, a gap may depend on what was observed in its row, but not on the "
            "missing value. The data cannot confirm this."
        )
    if study.keys.jumps:
        yield Text(
            "Under jump to reference, each difference loses the share of its group that had dropped out. Its "
            "uncertainty stays that of the analysis with values missing at random."
        )


def _priors(study: Study) -> Iterator[Text]:
    if not study.prior:
        yield Text("The prior on the means is flat.")
    elif (
        between := correlation(study.prior.covariance)[np.triu_indices(len(study.names), 1)].round(12)
    ).any():
        yield Text(
            "The prior on the means is normal, with correlations from {low} to {high}.",
            low=between.min(),
            high=between.max(),
        )
    else:
        yield Text("The prior on each mean is normal, and independent of any other.")
    if study.prior and study.subjects.groups:
        yield Text("It applies to each group independently.")
    wishart = study.keys.wishart()
    if wishart.df:
        typical = sds(wishart.scale / wishart.df)
        yield Text(
            "The covariance has an inverse Wishart prior, worth about {df} rows with SDs "
            "from {low} to {high}.",
            df=as_typed(wishart.df),
            low=typical.min(),
            high=typical.max(),
        )
    elif study.known is None and study.keys.covariance_prior == "jeffreys":
        yield Text(
            "The covariance has Jeffreys's prior, whose intervals can be too narrow where few "
            "rows are complete."
        )
    elif study.known is None:
        yield Text(
            "The covariance has the matching prior, under which complete data give the "
            "intervals of least squares."
        )


def _method(study: Study) -> Iterator[Text]:
    if study.has_partial_rows:
        yield Text(
            "Given the covariance Σ, the means follow @eq-posterior: each pattern o of observed "
            "variables adds its "
            "n rows and their sums s, and the prior its precision Λ and mean m."
        )
    if study.known is not None:
        yield Text("With the covariance known, the posterior is in closed form.")
    elif not study.draws:
        yield Text(
            "A plan's uncertainty comes from {draws:count} draws of the covariance from its prior.",
            draws=study.keys.draws,
        )
    elif not (sampling := study.draws.sampling):
        yield Text(
            "The posterior factors into regressions, which give {draws:count} independent draws.",
            draws=len(study.draws.roots),
        )
    else:
        template = Plural(
            "{chains} chains of data augmentation, started about the EM estimate, discarded {warm_up:count} "
            "steps each and then kept every step, for {draws:count} draws.",
            "{chains} chains of data augmentation, started about the EM estimate, discarded {warm_up:count} "
            "steps each and then kept one in {thinning}, for {draws:count} draws.",
            sampling.thinning,
        )
        yield Text(
            template,
            chains=study.draws.chains,
            warm_up=sampling.warm_up,
            thinning=sampling.thinning,
            draws=len(study.draws.roots),
        )


def _plans(work: Work) -> Iterator[Text]:
    if work.recovery and work.study.prior:
        yield Text(
            "Recovery follows Capéraà and Côté (1973). With r rows kept, K = Σ⁻¹, prior precision "
            "Λ, and blocks 1 and 2 "
            "for the auxiliary variables and the targets, let A = rK₁₂ + Λ₁₂, C = rK₁₁ + Λ₁₁, and "
            "B be rK₂₂ + Λ₂₂ less "
            "the planned precision. If B is positive definite, @eq-break-even gives the rows that break even."
        )
    elif work.recovery:
        yield Text(
            "Recovery follows Capéraà and Côté (1973). With n rows planned, r kept, and ρ the "
            "weakest canonical "
            "correlation of targets and auxiliary variables, @eq-break-even gives the rows that break even."
        )
    if work.allocation:
        yield Text(
            "The allocation is a search over whole numbers of rows, bounded by the fractional optimum."
        )


def _error(study: Study) -> Text:
    if study.known is not None:
        return Text("Nothing is simulated; the only error is rounding.")
    if not study.draws:
        return Text("Chances and intervals that rest on the draws have Monte Carlo error.")
    belief, label = study.belief(study.main), Wording(study).label(study.main, natural=False)
    if isinstance(belief.marginal, Student):
        own = Text("The posterior of the {label} is exactly Student's t.", label=label)
    else:
        error = max(error_of(belief, "eti.0"), error_of(belief, "eti.1"))
        own = Text(
            "The limits for the {label} have a Monte Carlo error of {error}.",
            label=label,
            error=Value(error, uncertainty=error),
        )
    if not (chains := study.draws.sampling):
        return own
    mixing = Text(
        "Over the means and the covariance, R-hat is at most {rhat}, with at least "
        "{effective:count} effective draws.",
        rhat=Value(max(chains.means.rhat.max(), chains.covariance.rhat.max()), uncertainty=0.02),
        effective=int(min(chains.means.effective.min(), chains.covariance.effective.min())),
    )
    return sentences(own, mixing)
