"""From a valid spec to its results: the graph of runs, verdicts, look-ups and provenance."""
