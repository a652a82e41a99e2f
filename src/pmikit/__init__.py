"""Word statistics and word vectors, by counting.

`__init__.pyi` lists the public names. Each is imported on first use.
"""

import lazy_loader

from pmikit.version import __version__ as __version__

__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)
# `from pmikit import *` must not need the extras that two of the modules do.
__all__ = [name for name in _names if name not in ("__version__", "examples", "plot", "sklearn")]
