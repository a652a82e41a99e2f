"""Vectors as a folder of their own: the words, and all else that `encode` needs."""

from __future__ import annotations

from typing import Any

import numpy as np

from pmikit.core.arrays import Array, chunks
from pmikit.core.errors import ExistingFileError, ModelError, damaged
from pmikit.core.folding import Folding
from pmikit.core.labels import Labels
from pmikit.core.options import PathLike, one_of
from pmikit.io import store
from pmikit.io.outputs import refuse_if_input
from pmikit.text.lemmas.table import LemmaTable
from pmikit.vectors.texts.hidden import shareable

KINDS = ("float32", "float16", "int8")


def _narrowed(matrix: Array, kind: str) -> dict[str, Array]:
    """Scale each row to the range of a small type."""
    if kind == "float32":
        return {"matrix": np.asarray(matrix, np.float32)}
    narrow, scales = np.empty(matrix.shape, kind), np.empty(len(matrix), np.float32)
    for start, rows in chunks(matrix):
        own = slice(start, start + len(rows))
        scales[own] = np.abs(rows).max(1) / (127 if kind == "int8" else 1)
        scaled = rows / np.where(scales[own] > 0, scales[own], 1)[:, None]
        narrow[own] = np.rint(scaled) if kind == "int8" else scaled
    return {"matrix": narrow, "scales": scales}


def save(vectors: Any, path: PathLike, dtype: Any, overwrite: bool) -> None:
    """Write some `Vectors`."""
    kind = one_of(*KINDS)("dtype", getattr(dtype, "__name__", dtype))
    if overwrite and store.holds(path) == "model":
        raise ExistingFileError(
            f"{path} is a whole model, which vectors never replace. Choose another name."
        )
    refuse_if_input(path)
    arrays = {"words": vectors.words.data, **_narrowed(vectors.matrix, kind)}
    if vectors.frequencies is not None:
        arrays["frequencies"] = vectors.frequencies
    if vectors.lemmas:
        arrays |= vectors.lemmas.arrays()
    about = {
        "reading": shareable(vectors.reading, vectors.words.folding),
        "smoothing": vectors.smoothing,
        **vectors.words.folding.record(),
    }
    named = {f"vectors.{name}": array for name, array in arrays.items()}
    store.write_folder(path, {"holds": "vectors", "vectors": about}, named, overwrite=overwrite)


def load(path: PathLike) -> dict[str, Any]:
    """Return the fields of the `Vectors` in a folder."""
    facts, arrays = store.read_folder(path)
    if facts.get("holds") != "vectors":
        raise ModelError(
            f"{path} is a whole model. Open it with pmikit.load, and take its vectors."
        )
    try:
        about, matrix = facts["vectors"], arrays["vectors.matrix"]
        if matrix.dtype != np.float32:
            matrix = np.multiply(matrix, arrays["vectors.scales"][:, None], dtype=np.float32)
        return {
            "words": Labels(arrays["vectors.words"], folding=Folding.recorded(about)),
            "matrix": matrix,
            "frequencies": arrays.get("vectors.frequencies"),
            "reading": about["reading"],
            "smoothing": about["smoothing"],
            "lemmas": LemmaTable.among(arrays, "vectors."),
        }
    except KeyError as error:
        raise damaged(path, f"its manifest lacks {error}") from error
