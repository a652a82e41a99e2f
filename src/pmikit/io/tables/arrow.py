"""Parquet files, and data frames."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

import numpy as np

from pmikit.core import limits
from pmikit.core.arrays import Array, edges
from pmikit.core.errors import InputError
from pmikit.core.wording import flag
from pmikit.io.batch import BATCH_CHARACTERS, THE_TABLE
from pmikit.io.files.closing import watched
from pmikit.io.files.file import File
from pmikit.io.files.records import LONG, require_room
from pmikit.io.settings import Reading
from pmikit.io.tables.sheet import BLOCK_ROWS, OPENING_ROWS, Block, Sheet

DECODING_COPIES = 5  # of a cell: as it is read, unpacked, looked up and put in an array
TEXT_COPIES = 3  # of a cell as a Python string


def _row_groups(file: File, about: Any) -> tuple[Array, Array]:
    """Return the rows before each row group, and where it would start if all rows were alike."""
    before = edges(
        np.array([about.row_group(n).num_rows for n in range(about.num_row_groups)], int)
    )
    return before, (before / max(about.num_rows, 1) * file.uncut.size()).astype(int)


def row_group_starts(file: File) -> Array:
    """Return the places at which a Parquet file may be cut."""
    import pyarrow.parquet

    with suppress(pyarrow.ArrowException, OSError):  # reading it will name the fault
        return _row_groups(file, pyarrow.parquet.read_metadata(file.path))[1]
    return np.zeros(0, int)


def _longest_cell(about: Any, names: list[str]) -> int:
    """Estimate the bytes of the longest cell. Parquet records only those of a column's chunk."""
    longest = 0
    for group in map(about.row_group, range(about.num_row_groups)):
        for chunk in map(group.column, range(group.num_columns)):
            if chunk.path_in_schema in names or chunk.path_in_schema.split(".")[0] in names:
                size = chunk.total_uncompressed_size
                # A chunk that packs far better than text does may well be one cell.
                suspect = size > limits.EXPANSION * chunk.total_compressed_size
                longest = max(longest, size if suspect else size // max(group.num_rows, 1))
    return longest


def _require_room(file: File, batch: Any) -> None:
    """Refuse rows too long to become strings, whose width the highest byte of UTF-8 decides."""
    texts = (column for column in batch.columns if str(column.type) in ("string", "large_string"))
    highest = max(
        (np.frombuffer(text.buffers()[2] or b"", np.uint8).max(initial=0) for text in texts),
        default=0xF0,
    )
    width = 1 if highest < 0xC4 else 2 if highest < 0xF0 else 4
    require_room(file.name, batch.nbytes, TEXT_COPIES * width * batch.nbytes)


def parquet_sheet(file: File, reading: Reading) -> Sheet:
    """Open a Parquet file. Only the chosen columns are read, a few rows at a time."""
    import pyarrow
    import pyarrow.parquet

    def unreadable(error: Exception) -> InputError:
        return InputError(
            f"{file.name} is not a whole Parquet file ({str(error).strip()}). Copy it again, or "
            f"name its real format with {flag('format')}."
        )

    source = file.seekable()
    try:
        parquet = pyarrow.parquet.ParquetFile(source, buffer_size=1 << 20, pre_buffer=False)
    except (pyarrow.ArrowException, OSError) as error:
        raise unreadable(error) from error
    columns = watched(parquet).schema_arrow.names

    def blocks(places: list[int]) -> Iterator[Block]:
        names, first, about = [columns[place] for place in places], 1, parquet.metadata
        share, groups = file.uncut.size() / max(about.num_rows, 1), None
        if file.span:
            rows_before, starts = _row_groups(file, about)
            groups = list(range(*starts[:-1].searchsorted(file.span)))
            first += int(rows_before[starts.searchsorted(file.span[0])])
        unpacked = sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups))
        rows = min(BLOCK_ROWS, 1 + BATCH_CHARACTERS * about.num_rows // (unpacked + 1))
        try:
            longest = _longest_cell(about, names)
            require_room(file.name, longest, DECODING_COPIES * longest)
            for batch in parquet.iter_batches(rows, groups, columns=names, use_threads=False):
                if batch.nbytes > LONG:
                    _require_room(file, batch)
                yield range(first, first + len(batch)), [_values(batch[name]) for name in names]
                first += len(batch)
                if file.on_read:
                    file.on_read(share * len(batch))
        except (pyarrow.ArrowException, OSError) as error:
            raise unreadable(error) from error
        finally:
            parquet.close(force=True)

    def opening(place: int) -> list[Any] | None:
        name, about = columns[place], parquet.metadata
        if columns.count(name) > 1:
            return None
        if _longest_cell(about, [name]) > BATCH_CHARACTERS:  # too long even to look at
            return [" " * BATCH_CHARACTERS + "."]
        with suppress(pyarrow.ArrowException, OSError, KeyError):
            first = next(
                parquet.iter_batches(OPENING_ROWS, columns=[name], use_threads=False), None
            )
            return [] if first is None else _values(first[name])
        return None

    return Sheet(file.name, "row", columns, blocks, opening)


def _values(column: Any) -> list[Any]:
    """Return a column's values as Python objects, with None for the missing ones."""
    if hasattr(column, "iloc"):
        pairs = zip(column.tolist(), column.isna(), strict=True)
        return [None if missing else value for value, missing in pairs]
    if str(column.type) in ("string", "large_string"):  # NumPy makes the strings in one loop
        return list(column.to_numpy(zero_copy_only=False))
    try:
        return list(column.to_pylist())
    except (ValueError, OverflowError, KeyError):  # such as a time that Python cannot hold
        return [_value(column[at : at + 1]) for at in range(len(column))]


def _value(cell: Any) -> Any:
    try:
        return cell.to_pylist()[0]
    except (ValueError, OverflowError, KeyError):
        return cell.to_string().strip("[] \n")


def _parts(column: Any) -> Iterator[list[Any]]:
    by_place = getattr(column, "iloc", column)
    return (_values(by_place[at : at + BLOCK_ROWS]) for at in range(0, len(column), BLOCK_ROWS))


def is_column(value: Any) -> bool:
    """Tell whether a value is a column of pandas, Polars or Arrow."""
    kind = type(value)  # a pandas column would answer for any label in its index
    named = hasattr(kind, "columns") or hasattr(kind, "schema")
    return not named and any(hasattr(kind, name) for name in ("to_pylist", "iloc", "to_arrow"))


def is_frame(value: Any) -> bool:
    """Tell whether a value is a data frame: anything with an Arrow stream of rows."""
    if hasattr(type(value), "collect") and hasattr(type(value), "collect_schema"):
        raise InputError("a lazy frame holds no rows yet. Call its collect() first.")
    if hasattr(value, "iloc"):
        return bool(value.ndim == 2)
    return hasattr(value, "__arrow_c_stream__") and not is_column(value)


def values_of(column: Any) -> Iterator[Any]:
    """Stream a column's values, with None for the missing ones."""
    return chain.from_iterable(
        _parts(column.to_arrow() if hasattr(type(column), "to_arrow") else column)
    )


def _numbered(parts: Iterable[Iterable[list[Any]]]) -> Iterator[Block]:
    first = 1
    for columns in map(list, parts):
        yield range(first, first := first + len(columns[0])), columns


def column_sheet(values: Iterator[Any]) -> Sheet:
    """Open a stream of values as a table of one column."""
    parts = ([part] for part in iter(lambda: list(islice(values, BLOCK_ROWS)), []))
    return Sheet("the input", "item", ["1"], lambda _: _numbered(parts))


def arrow_stream(frame: Any) -> Any:
    """Return a frame's stream of batches."""
    import pyarrow

    opened = isinstance(frame, pyarrow.RecordBatchReader)
    return frame if opened else pyarrow.RecordBatchReader.from_stream(frame)


def frame_sheet(frame: Any) -> Sheet:
    """Open a data frame through the Arrow C stream interface.

    A pandas frame is read as it is: its columns may mix types, which Arrow refuses.
    """
    import pyarrow

    pandas = hasattr(frame, "iloc")
    stream = None if pandas else arrow_stream(frame)

    column = (lambda table, at: table.iloc[:, at]) if pandas else pyarrow.RecordBatch.column
    rest, head = iter([frame] if stream is None else stream), list[Any]()

    def opening(place: int) -> list[Any]:
        while sum(map(len, head)) < OPENING_ROWS and (table := next(rest, None)) is not None:
            head.append(table)
        columns = (column(table, place) for table in head)
        firsts = (_values(getattr(one, "iloc", one)[:OPENING_ROWS]) for one in columns)
        return list(islice(chain.from_iterable(firsts), OPENING_ROWS))

    def blocks(places: list[int]) -> Iterator[Block]:
        tables = chain(head, rest)
        parts = (
            zip(*(_parts(column(table, at)) for at in places), strict=True) for table in tables
        )
        return _numbered(chain.from_iterable(parts))

    names = frame.columns if stream is None else stream.schema.names
    return Sheet(THE_TABLE, "row", list(map(str, names)), blocks, opening)
