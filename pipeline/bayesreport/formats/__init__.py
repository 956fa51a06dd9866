"""From a report to the bytes of each format. The built-in formats register as any other does."""

DEFAULT_FORMATS = "html,pdf,json"
