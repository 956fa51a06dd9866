"""Sizes past which input is refused."""

VARIABLES = 100
CONTRASTS = 1_000
PLANNED_ROWS = 10**12
DRAWS = 1_000_000
DRAWN_NUMBERS = 64_000_000
"""Draws times variables squared: each draw keeps two matrices."""
STEP_NUMBERS = 30_000_000
"""What one step of one chain handles; 100,000 rows of 40 variables, a fifth missing, are about a third."""
MAGNITUDE = 1e60
"""Products of four numbers must stay finite."""
GROUPS = 100
IMPUTED_NUMBERS = 50_000_000
"""Imputations times rows times variables."""
