"""What plugins share: `wording`, `plots` and `numerics`."""
