"""The posterior of the pooling model, by quadrature. It needs NumPy alone, which keeps start-up short."""
