"""What conjugate-beta computes otherwise than an earlier release did."""

from bayesreport import Change

CHANGES = [
    Change(
        "0.2.0",
        "A row with no group stays in the total.",
        (
            *(
                "data",
                "mle",
                "confidence_interval",
                "posterior",
                "estimate",
                "prior_weight",
                "prior_predictive",
            ),
            *("conflict_p", "test", "rope", "predictive", "difference", "ratio", "odds_ratio", "design"),
        ),
    ),
    Change("0.2.0", "A row of counts with one count blank and not the other is refused.", refuses=True),
    Change(
        "0.2.0",
        "Two arms that read the same rows are compared as pairs, and no longer as independent.",
        ("difference", "ratio", "odds_ratio"),
        refuses=True,
    ),
]
