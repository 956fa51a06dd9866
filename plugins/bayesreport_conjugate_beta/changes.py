"""What conjugate-beta computes otherwise than an earlier release did."""

from bayesreport import Change

CHANGES = [
    Change(
        "0.2.0", "A row with no group stays in the total.", ("data", "posterior", "estimate", "mle", "test")
    ),
    Change("0.2.0", "A row of counts with one count blank and not the other is refused.", refuses=True),
    Change(
        "0.2.0",
        "Two arms that read the same rows are compared as pairs, and no longer as independent.",
        ("difference", "ratio", "odds_ratio"),
        refuses=True,
    ),
]
