"""The report with no format: numbered sections of Markdown tokens, LaTeX, raw cells and figures."""
