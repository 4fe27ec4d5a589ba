"""The CSV files of `--log`, as arrays."""

from __future__ import annotations

import csv
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._extras import extra

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import NDArray

LEADING_COLUMNS = ("time", "step", "key")


@dataclass(frozen=True, repr=False)
class Log:
    """A block over time: a row for each step in which it was written, or for each row or message."""

    block: str
    """Its name."""
    columns: Mapping[str, NDArray[Any]]
    """Those of the CSV file that `--log` writes."""

    @property
    def time(self) -> NDArray[np.float64]:
        """In seconds."""
        return self.columns["time"].astype(float)

    @property
    def values(self) -> NDArray[Any]:
        """One for each time. An array's numbers, or a message's fields, are a second dimension."""
        import numpy as np

        names = [name for name in self.columns if name not in LEADING_COLUMNS]
        if not names:
            return np.empty(0)
        if names in ([self.block], ["value"]):
            return self.columns[names[0]]
        return np.column_stack([self.columns[name] for name in names])

    def frame(self) -> pd.DataFrame:
        """Indexed by time. This needs pandas."""
        with extra("frames"):
            import pandas as pd

        return pd.DataFrame(dict(self.columns)).set_index("time")

    def __repr__(self) -> str:
        return f"<Log of {self.block}: {len(self.time)} rows, {len(self.columns)} columns>"


def read_log(block: str, path: Path) -> Log:
    csv.field_size_limit(sys.maxsize)
    with path.open(newline="", encoding="utf-8") as file:
        return Log(
            block,
            {
                name.removeprefix("'"): parse_column(cells)
                for name, *cells in zip(*csv.reader(file), strict=True)
            },
        )


def parse_column(cells: list[str]) -> NDArray[Any]:
    import numpy as np

    if cells and set(cells) <= {"true", "false"}:
        return np.array([cell == "true" for cell in cells])
    for kind in (np.int64, np.uint64, np.float64):
        try:
            return np.array([cell or "nan" for cell in cells], dtype=kind)
        except (ValueError, OverflowError):
            continue
    # The apostrophe keeps a spreadsheet from reading the text as a formula or a number.
    return np.array([cell.removeprefix("'") for cell in cells], dtype=object)
