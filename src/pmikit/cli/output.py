"""Write a result to standard output as a table, JSON or CSV."""

from __future__ import annotations

import csv
import json
import sys
from collections.abc import Iterator
from itertools import chain
from typing import Any

from pmikit.display import defused, printable, safe_json
from pmikit.results import Report, Results, plain


def say(message: str) -> None:
    """Write a line that is not a result."""
    print(printable(message), file=sys.stderr)


def _flat(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """Spread nested data over columns with dotted names."""
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        value = dict(enumerate(value, 1))
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _flat(item, f"{name}.{key}" if name else str(key))
    else:
        joiner = " and " if name == "where" else " "
        yield name, joiner.join(map(str, value)) if isinstance(value, list) else value


def _cell(value: Any) -> Any:
    return defused(printable(value)) if isinstance(value, str) else value


def show(result: Results[Any] | Report, style: str) -> None:
    """Write a list of rows, or a report."""
    if style == "table":
        print(result)
        return
    data = plain(result)
    if style == "json":
        print(safe_json(json.dumps(data, ensure_ascii=False, allow_nan=False, indent=1)))
    else:
        rows = [dict(_flat(row)) for row in (data if isinstance(result, Results) else [data])]
        header = list(dict.fromkeys(chain(*rows))) or getattr(result, "columns", [])
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(map(_cell, header))
        writer.writerows([_cell(row.get(name)) for name in header] for row in rows)
    if isinstance(result, Results) and result.caption:
        say(result.caption)
