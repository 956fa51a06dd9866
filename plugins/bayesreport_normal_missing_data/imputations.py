"""Completed data sets, in the long form of R's mice."""

import numpy as np

from bayesreport import InputError
from bayesreport_normal_missing_data import limits
from bayesreport_normal_missing_data.key_parts import FileData
from bayesreport_normal_missing_data.maths.imputation import filled
from bayesreport_normal_missing_data.maths.linear import Floats
from bayesreport_normal_missing_data.sample import table_values
from bayesreport_normal_missing_data.shifts import dropped_out
from bayesreport_normal_missing_data.study import Study

_RESERVED = (".imp", ".id")


def require_room(study: Study) -> None:
    keys, patterns = study.keys, study.patterns
    if not (keys.imputations and patterns):
        return
    most = min(limits.IMPUTED_NUMBERS // patterns.deviations.size, keys.draws // 4)
    if keys.imputations > most:
        problem = f"is past the limit of {most:,} for these data and draws; got {keys.imputations:,}"
        raise InputError(problem, ("imputations",))
    if taken := set(_RESERVED) & {*keys.names, keys.data.by if isinstance(keys.data, FileData) else ""}:
        raise InputError(f"needs the name {min(taken)!r}, which a column of the data has", ("imputations",))


def completed(study: Study) -> Floats:
    """The data as they are, and then each completed set, in the user's units."""
    keys, sample, subjects = study.keys, study.sample, study.subjects
    assert keys.data and keys.imputations and sample and study.posterior
    given = table_values(keys.data, study.context)[sample.rows]
    gaps, logged = np.isnan(given), list(keys.positions(keys.logged))
    jumps = dropped_out(~gaps, keys.positions(subjects.outcomes)) & keys.jumps
    random, sets = np.random.default_rng(keys.seed), [given]
    for means, covariance in study.posterior.parameters(keys.imputations, random):
        values = means[sample.codes] + filled(sample.values - means[sample.codes], covariance, random)
        values += study.gap_shifts[sample.codes]
        if keys.jumps:
            values -= jumps * _leads(study, means, covariance)[sample.codes]
        values[:, logged] = np.exp(values[:, logged])
        sets.append(np.where(gaps, values, given))
    return np.array(sets)


def _leads(study: Study, means: Floats, covariance: Floats) -> Floats:
    """Each group's adjusted differences from the baseline, in one draw."""
    leads, subjects = np.zeros_like(means), study.subjects
    for group in subjects.compared:
        for name in subjects.outcomes:
            estimand = subjects.difference(group, name).estimand
            lead = estimand.groups @ means @ estimand.on_means(covariance)[0]
            leads[subjects.groups.index(group), study.names.index(name)] = lead
    return leads


def files(study: Study) -> dict[str, bytes]:
    if not (study.keys.imputations and (sample := study.sample)):
        return {}
    import polars as pl

    sets, data = completed(study), study.keys.data
    count, rows, _ = sets.shape
    numbers = np.repeat(np.arange(count), rows), np.tile(sample.rows + 1, count)
    columns = [pl.Series(name, values) for name, values in zip(_RESERVED, numbers, strict=True)]
    if isinstance(data, FileData) and data.wide:
        for name in [data.wide.id] if isinstance(data.wide.id, str) else data.wide.id:
            if name not in (data.by, *study.names):
                ids = study.context.table(data).cells(name, ("data", "wide", "id"))
                columns.append(pl.Series(name, ids).gather(np.tile(sample.rows, count)))
    if sample.groups:
        by = data.by if isinstance(data, FileData) else ".group" if "group" in study.names else "group"
        columns.append(pl.Series(by, [*sample.groups, None]).gather(np.tile(sample.codes, count)))
    columns += [pl.Series(name, sets[..., j].ravel(), nan_to_null=True) for j, name in enumerate(study.names)]
    return {"imputations.csv": pl.DataFrame(columns).write_csv().encode()}
