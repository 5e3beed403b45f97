"""Tables to and from Arrow. They cross to the native module as Parquet in memory.

Arrow is imported on first use, so that the command starts quickly.
"""

from __future__ import annotations

import gzip
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from .errors import Error

if TYPE_CHECKING:
    import pyarrow as pa


def is_table(data: object) -> bool:
    return hasattr(data, "__arrow_c_stream__") or hasattr(data, "toArrow") or _is_pandas(data)


def _is_pandas(data: object) -> bool:
    return hasattr(data, "iloc") and hasattr(data, "columns")


def to_parquet(name: str, data: Any) -> bytes | None:
    """None if it has no rows."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    if not is_table(data):
        advice = "; call its `collect`" if hasattr(data, "collect") else " of pandas, Polars, Arrow or Spark"
        raise TypeError(f"`{name}` is no option, and no table{advice}")
    sink, writer = pa.BufferOutputStream(), None
    try:
        for batch in filter(len, pa.RecordBatchReader.from_stream(_as_arrow(data))):
            plain = pa.record_batch([_plain(column) for column in batch.columns], batch.schema.names)
            writer = writer or pq.ParquetWriter(sink, plain.schema)
            writer.write_batch(plain)
    except pa.ArrowException as error:
        hint = "give each column numbers, flags, text or times, and only one of those"
        raise Error([(name, None, "; ".join(map(str, error.args)), hint)]) from error
    if writer is None:
        return None
    writer.close()
    return bytes(sink.getvalue())


def _as_arrow(data: Any) -> Any:
    import pyarrow as pa

    if _is_pandas(data):
        # An index without a name only numbers the rows.
        return pa.Table.from_pandas(data, preserve_index=any(data.index.names))
    return data.toArrow() if hasattr(data, "toArrow") else data


def _plain(column: pa.Array) -> pa.Array:
    """Parquet would lose a duration's unit, and cannot take every kind of category."""
    import pyarrow as pa
    import pyarrow.compute as pc

    if pa.types.is_dictionary(column.type):
        return _plain(column.dictionary).take(column.indices)
    if pa.types.is_duration(column.type):
        in_a_second = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}[column.type.unit]
        return pc.divide(column.cast(pa.int64()).cast(pa.float64(), safe=False), in_a_second)
    return column.cast(pa.large_string()) if column.type == pa.string_view() else column


def from_parquet(contents: bytes) -> pa.Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    return pq.ParquetFile(pa.BufferReader(contents)).read()


def from_rows(rows: Iterable[Mapping[str, object]], columns: Sequence[str]) -> pa.Table:
    """It has these columns, and then any other that a row has."""
    import pyarrow as pa

    rows = list(rows)
    names = dict.fromkeys([*columns, *(name for row in rows for name in row)])
    return pa.table({name: [row.get(name) for row in rows] for name in names})


def sample_rows(samples: bytes, modifiers: Sequence[str], *, by_candidate: bool) -> Iterator[dict[str, object]]:
    """The lines of a model's `samples.jsonl.gz`, with each feature under its name."""
    trace: dict[str, Any] = {}

    def features(readings: list[Any]) -> dict[str, float]:
        pairs = (reading if isinstance(reading, list) else (reading, 1) for reading in readings)
        return {trace["cues"][index]: float(amount) for index, amount in pairs}

    for number, line in enumerate(map(json.loads, gzip.decompress(samples).splitlines())):
        if "cues" in line:
            trace = line
        elif by_candidate:
            for entity, own in line.get("candidates", []):
                yield {
                    "sample": number,
                    "entity": entity,
                    "chosen": entity == line.get("chosen"),
                    **features(own),
                }
        else:
            origin = {"sample": number, "map": trace["map"], "player": trace["player"]}
            answer = {key: line.get(key) for key in ("t", "intervened", "after", "chosen")}
            yield {**origin, "modifier": modifiers[line["modifier"]], **answer, **features(line["context"])}
