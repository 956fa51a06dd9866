"""The mathematics of designs, by exact enumeration."""
