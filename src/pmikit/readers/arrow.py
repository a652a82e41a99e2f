"""Parquet files, and the tables of pandas and Arrow."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count
from typing import Any

from pmikit.errors import InputError
from pmikit.readers.files import File
from pmikit.readers.settings import Reading
from pmikit.readers.sheet import Sheet

BATCH_ROWS = 2048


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

    def chosen(places: list[int]) -> Iterator[tuple[int, tuple[Any, ...]]]:
        names, numbers = [columns[place] for place in places], count(1)
        share = file.size() / max(parquet.metadata.num_rows, 1)
        try:
            for batch in parquet.iter_batches(BATCH_ROWS, columns=names, use_threads=False):
                for cells in zip(*(batch[name].to_pylist() for name in names), strict=True):
                    yield next(numbers), cells
                if file.on_read:
                    file.on_read(share * len(batch))
        except (pyarrow.ArrowException, OSError) as error:
            raise unreadable(error) from error
        finally:
            parquet.close(force=True)

    return Sheet(file.name, "row", columns, chosen)


def is_frame(value: Any) -> bool:
    """Tell whether a value is a pandas or Arrow table."""
    return hasattr(value, "column_names") or (hasattr(value, "columns") and hasattr(value, "iloc"))


def is_column(value: Any) -> bool:
    """Tell whether a value is a pandas or Arrow column."""
    return not is_frame(value) and (hasattr(value, "to_pylist") or hasattr(value, "iloc"))


def values_of(column: Any) -> Iterator[Any]:
    """Yield a column's values as Python objects, with None for the missing ones."""
    for start in range(0, len(column), BATCH_ROWS):
        if hasattr(column, "iloc"):
            part = column.iloc[start : start + BATCH_ROWS]
            pairs = zip(part.tolist(), part.isna(), strict=True)
            yield from (None if missing else value for value, missing in pairs)
        else:
            yield from column[start : start + BATCH_ROWS].to_pylist()


def frame_sheet(frame: Any) -> Sheet:
    """Open a pandas or Arrow table."""
    pandas = hasattr(frame, "iloc")

    def chosen(places: list[int]) -> Iterator[tuple[int, tuple[Any, ...]]]:
        columns = (frame.iloc[:, place] if pandas else frame.column(place) for place in places)
        return enumerate(zip(*map(values_of, columns), strict=True), 1)

    names = frame.columns if pandas else frame.column_names
    return Sheet("the table", "row", list(map(str, names)), chosen)
