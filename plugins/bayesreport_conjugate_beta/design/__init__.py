"""The `design` of a study: its rule for success, its error rates and its verdict.

The rest of the plugin uses three modules: `keys`, `labels`, and `trial` for all that is computed or printed.
"""
