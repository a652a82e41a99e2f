"""Parquet files, and the tables of pandas and Arrow."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import Any

from pmikit.errors import InputError
from pmikit.readers.batch import BATCH_CHARACTERS
from pmikit.readers.files import File
from pmikit.readers.settings import Reading
from pmikit.readers.sheet import BLOCK_ROWS, Block, Sheet


def parquet_sheet(file: File, reading: Reading) -> Sheet:
    """Open a Parquet file. Only the chosen columns are read, a few rows at a time."""
    import pyarrow
    import pyarrow.parquet

    def unreadable(error: Exception) -> InputError:
        return InputError(
            f"{file.name} is not a whole Parquet file ({str(error).strip()}). Copy it again, or "
            "name its real format with --from."
        )

    source = file.seekable()
    try:
        parquet = pyarrow.parquet.ParquetFile(source, buffer_size=1 << 20, pre_buffer=False)
    except (pyarrow.ArrowException, OSError) as error:
        raise unreadable(error) from error
    columns = parquet.schema_arrow.names

    def blocks(places: list[int]) -> Iterator[Block]:
        names, first, about = [columns[place] for place in places], 1, parquet.metadata
        share = file.size() / max(about.num_rows, 1)
        unpacked = sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups))
        rows = min(BLOCK_ROWS, 1 + BATCH_CHARACTERS * about.num_rows // (unpacked + 1))
        try:
            for batch in parquet.iter_batches(rows, columns=names, use_threads=False):
                yield range(first, first + len(batch)), [_values(batch[name]) for name in names]
                first += len(batch)
                if file.on_read:
                    file.on_read(share * len(batch))
        except (pyarrow.ArrowException, OSError) as error:
            raise unreadable(error) from error
        finally:
            parquet.close(force=True)

    return Sheet(file.name, "row", columns, blocks)


def _values(column: Any) -> list[Any]:
    """Return a column's values as Python objects, with None for the missing ones."""
    if hasattr(column, "iloc"):
        pairs = zip(column.tolist(), column.isna(), strict=True)
        return [None if missing else value for value, missing in pairs]
    if str(column.type) in ("string", "large_string"):  # NumPy makes the strings in one loop
        return list(column.to_numpy(zero_copy_only=False))
    return list(column.to_pylist())


def _parts(column: Any) -> Iterator[list[Any]]:
    by_place = getattr(column, "iloc", column)
    return (_values(by_place[at : at + BLOCK_ROWS]) for at in range(0, len(column), BLOCK_ROWS))


def is_frame(value: Any) -> bool:
    """Tell whether a value is a pandas or Arrow table."""
    return hasattr(value, "column_names") or (hasattr(value, "columns") and hasattr(value, "iloc"))


def is_column(value: Any) -> bool:
    """Tell whether a value is a pandas or Arrow column."""
    return not is_frame(value) and (hasattr(value, "to_pylist") or hasattr(value, "iloc"))


def values_of(column: Any) -> Iterator[Any]:
    """Stream a column's values, with None for the missing ones."""
    return chain.from_iterable(_parts(column))


def frame_sheet(frame: Any) -> Sheet:
    """Open a pandas or Arrow table."""
    pandas = hasattr(frame, "iloc")

    def blocks(places: list[int]) -> Iterator[Block]:
        columns = (frame.iloc[:, place] if pandas else frame.column(place) for place in places)
        for number, parts in enumerate(zip(*map(_parts, columns), strict=True)):
            first = number * BLOCK_ROWS + 1
            yield range(first, first + len(parts[0])), list(parts)

    names = frame.columns if pandas else frame.column_names
    return Sheet("the table", "row", list(map(str, names)), blocks)
