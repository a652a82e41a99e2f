"""Write a result to standard output as a table, JSON or CSV."""

from __future__ import annotations

import json
import sys
from typing import Any

from pmikit.display import printable, safe_json
from pmikit.exporters.rows import write_csv
from pmikit.results import Report, Results, plain


def say(message: str) -> None:
    """Write a line that is not a result."""
    print(printable(message), file=sys.stderr)


def show(result: Results[Any] | Report, style: str) -> None:
    """Write a list of rows, or a report."""
    if style == "table":
        print(result)
        return
    if style == "json":
        print(safe_json(json.dumps(plain(result), ensure_ascii=False, allow_nan=False, indent=1)))
    else:
        write_csv(result, sys.stdout)
    if isinstance(result, Results) and result.caption:
        say(result.caption)
