"""Densities, power scaling and contamination bounds, for analyses that study this one."""

from bayesreport import Context, Densities, Event, InputError, Result, Unavailable, say
from bayesreport.kit.wording import capitalised
from bayesreport_normal_missing_data.beliefs import curve
from bayesreport_normal_missing_data.keys import Keys
from bayesreport_normal_missing_data.maths.marginals import Marginal
from bayesreport_normal_missing_data.report.wording import Wording
from bayesreport_normal_missing_data.study import Study
from bayesreport_normal_missing_data.values import estimates


def scaled_likelihood(study: Study) -> Marginal | None:
    """That of the main quantity, where it has a closed form."""
    return None if study.known is None else study.data_alone(study.main)


def densities(keys: Keys, context: Context) -> Densities:
    study = Study(keys, context)
    if not study.is_estimating:
        raise Unavailable(say("A plan made before any data has no posterior to draw."))
    main = study.main
    prior = study.prior_belief if main.kind != "slope" else None  # A prior on the means has no slopes.
    try:
        belief, likelihood = study.belief(main), scaled_likelihood(study)
    except InputError:
        # A scenario that is followed for its plan alone has not needed its chains until now.
        raise Unavailable(say("The chains did not converge, so there is no posterior to draw.")) from None
    return Densities(
        label=capitalised(Wording(study).label(main, natural=False)),
        posterior=curve(belief.marginal, belief.shift),
        prior=curve(prior.marginal(main.estimand), belief.shift) if prior else None,
        likelihood=curve(likelihood, belief.shift) if likelihood else None,
    )


def power_scaling(keys: Keys, context: Context, prior_power: float, likelihood_power: float) -> Result:
    if not keys.data:
        raise Unavailable(say("Power scaling weighs the prior against the data, and there are no data yet."))
    if keys.covariance == "unknown":
        raise Unavailable(
            say("Power scaling needs a known covariance; scenarios can vary the priors in its place.")
        )
    if keys.prior == "diffuse" and prior_power != 1:
        raise Unavailable(say("The diffuse prior is flat, so no power of it differs from it."))
    return Result(estimates(Study(keys, context, powers=(prior_power, likelihood_power))))


def contamination(keys: Keys, context: Context, path: str) -> Event | None:
    study = Study(keys, context)
    place = study.subjects.locate(path)
    if not (place and place.summary.startswith("prob_")):
        return None
    if not study.prior or study.known is None:
        raise Unavailable(
            say("Contamination bounds need a normal prior on the means and a known covariance.")
        )
    log_marginal = sum(each.against(study.prior)[1] for each in study.likelihoods if each.informed.any())
    if not (peak := study.data_alone(place.subject)):
        return Event(log_marginal, 0.0, 0.0)  # A mean that was never observed is free to meet either side.
    distance = (peak.mean + study.belief(place.subject).shift) / peak.sd
    inside, at_border = (distance > 0) == (place.summary == "prob_positive"), -(distance**2) / 2
    return Event(log_marginal, *((0.0, at_border) if inside else (at_border, 0.0)))
