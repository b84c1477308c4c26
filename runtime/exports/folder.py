"""One trainer's folder under exports/."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from ..output import Output, Row, json_lines
from .data import ExportData

_ROWS_PER_BATCH = 64


class Folder:
    def __init__(self, name: str, data: ExportData, output: Output) -> None:
        self._prefix, self._data, self._output = f"exports/{name}/", data, output

    def text(self, name: str, text: str) -> None:
        self._output.write(self._prefix + name, [text.encode()])

    def parquet(self, name: str, schema: pa.Schema, rows: Iterable[Row]) -> Path:
        """Columns that the schema lacks are left out."""
        # Arrow builds no nested extension type from Python values, so JSON is built as strings and cast.
        json_list, string_list = pa.list_(pa.json_()), pa.list_(pa.string())
        plain = pa.schema([field.with_type(string_list) if field.type == json_list else field for field in schema])
        remaining, path = iter(rows), self._output.path(self._prefix + name)
        with pq.ParquetWriter(path, schema, compression="zstd") as writer:
            while batch := list(islice(remaining, _ROWS_PER_BATCH)):
                writer.write_table(pa.Table.from_pylist(batch, plain).cast(schema))
        return path

    def json_lines(self, name: str, sources: Sequence[Row], convert: Callable[[Row], Mapping[str, object]]) -> None:
        """Writes the rows, with `images` where any has one, and copies those pictures beside them."""
        first = next((row for row in sources if row["images"]), None)
        if first is None:
            self._output.write(self._prefix + name, json_lines(map(convert, sources)))
            return
        # `datasets` takes a column's type from the first 10 MB, and an empty list has none.
        ordered = [first, *(row for row in sources if row is not first)]
        rows = ({**convert(row), "images": row["images"]} for row in ordered)
        self._output.write(self._prefix + name, json_lines(rows))
        for path in dict.fromkeys(path for row in sources for path in row["images"]):
            self._output.copy(self._prefix + path, self._data.picture(path))
