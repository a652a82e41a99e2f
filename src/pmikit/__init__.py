"""Word statistics and word vectors, by counting.

Public is what `__all__` and docs/python.md list. Each name is imported on first use.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

_HOMES = {
    "corpus.corpus": ["Corpus"],
    "corpus.read": ["read"],
    "counts.count": ["count"],
    "counts.counts": ["Counts"],
    "errors": ["PmikitError"],
    "exporters.export": ["export"],
    "model.across": ["compare_collocates", "compare_meanings", "compare_words", "evaluate"],
    "model.build": ["build"],
    "model.merge": ["merge"],
    "model.model": ["Model", "load"],
    "model.tune": ["tune"],
    "phrases.phrase_list": ["PhraseList"],
    "results": ["Results"],
    "runtime.workspace": ["resources"],
    "scores.scores": ["Scores", "pmi", "ppmi"],
    "vectors.files": ["load_vectors"],
    "vectors.svd": ["refit", "svd"],
    "vectors.vectors": ["Vectors"],
}
_MODULES = ("examples", "plot", "sklearn")

__all__ = [
    "Corpus",
    "Counts",
    "Model",
    "PhraseList",
    "PmikitError",
    "Results",
    "Scores",
    "Vectors",
    "build",
    "compare_collocates",
    "compare_meanings",
    "compare_words",
    "count",
    "evaluate",
    "export",
    "load",
    "load_vectors",
    "merge",
    "pmi",
    "ppmi",
    "read",
    "refit",
    "resources",
    "svd",
    "tune",
]

if TYPE_CHECKING:
    from pmikit.corpus.corpus import Corpus
    from pmikit.corpus.read import read
    from pmikit.counts.count import count
    from pmikit.counts.counts import Counts
    from pmikit.errors import PmikitError
    from pmikit.exporters.export import export
    from pmikit.model.across import compare_collocates, compare_meanings, compare_words, evaluate
    from pmikit.model.build import build
    from pmikit.model.merge import merge
    from pmikit.model.model import Model, load
    from pmikit.model.tune import tune
    from pmikit.phrases.phrase_list import PhraseList
    from pmikit.results import Results
    from pmikit.runtime.workspace import resources
    from pmikit.scores.scores import Scores, pmi, ppmi
    from pmikit.vectors.files import load_vectors
    from pmikit.vectors.svd import refit, svd
    from pmikit.vectors.vectors import Vectors


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return importlib.import_module(f"pmikit.{name}")
    for home, names in _HOMES.items():
        if name in names:
            globals()[name] = getattr(importlib.import_module(f"pmikit.{home}"), name)
            return globals()[name]
    raise AttributeError(f"module 'pmikit' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
