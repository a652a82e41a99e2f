"""A folder of plain arrays and one JSON manifest, saved atomically and opened by memory-mapping.

An array's file is named by its checksum and never changes. A save writes the new files beside the
old ones, and then replaces the manifest, which is the one step that changes the model.
"""

from pmikit.io.store.layout import holds, is_model
from pmikit.io.store.packed import holds_vectors, is_packed
from pmikit.io.store.reading import read_folder, refuse_if_changed, widest_mode
from pmikit.io.store.writing import check_target, write_folder

__all__ = [
    "check_target",
    "holds",
    "holds_vectors",
    "is_model",
    "is_packed",
    "read_folder",
    "refuse_if_changed",
    "widest_mode",
    "write_folder",
]
