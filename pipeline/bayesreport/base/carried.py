"""The names of the files that a report carries."""

RESULTS, SPEC, OVERRIDES = "results.json", "spec.yaml", "overrides.txt"
OWN_TEMPLATE = "template.txt"
"""There only if a template of the author's did not print all of page one."""
