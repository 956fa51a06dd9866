"""Figures and formulas as pictures."""
