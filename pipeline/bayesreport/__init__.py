"""Bayesian analyses from a short YAML spec, as reports. The public API is this module and `bayesreport.kit`.

`__init__.pyi` lists its names. Each is imported when it is first used, so `--help` imports none.
"""

import lazy_loader

__version__ = "0.2.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
