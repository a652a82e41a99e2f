"""Open py3langid's model.

Unpacking it takes a second and 100 MB, which is more than a small build needs for all else. So its
arrays are kept unpacked in the user's cache, and mapped from there.
"""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np

from pmikit.core.arrays import Array
from pmikit.runtime.user_cache import kept

_ARRAYS = ("nb_ptc", "nb_pc", "nb_classes", "tk_nextmove", "tk_output", "tk_row")


@cache
def identifier() -> Any:
    """Return the classifier, which gives probabilities."""
    import py3langid
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    def unpack() -> list[Array]:
        unpacked = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
        return [np.asarray(getattr(unpacked, name)) for name in _ARRAYS]

    title = f"py3langid-{py3langid.__version__}"
    weights, priors, codes, moves, outputs, rows = kept(title, _ARRAYS, unpack)
    return LanguageIdentifier(
        weights, priors, codes.tolist(), moves.data, outputs.data, True, tk_row=rows.data
    )
