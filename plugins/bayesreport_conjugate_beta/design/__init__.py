"""The `design` of a study: its rule for success, its error rates and its verdict."""
