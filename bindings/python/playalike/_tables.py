"""Tables to and from Arrow. They cross to the native module as Parquet in memory.

Arrow is imported on first use, so that the command starts quickly.
"""

from __future__ import annotations

import gzip
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pyarrow as pa


def is_table(data: object) -> bool:
    return hasattr(data, "__arrow_c_stream__") or hasattr(data, "toArrow") or _is_pandas(data)


def _is_pandas(data: object) -> bool:
    return hasattr(data, "iloc") and hasattr(data, "columns")


def to_parquet(name: str, data: Any) -> bytes:
    import pyarrow as pa
    import pyarrow.parquet as pq

    if _is_pandas(data):
        # An index without a name only numbers the rows.
        data = pa.Table.from_pandas(data, preserve_index=any(data.index.names))
    elif hasattr(data, "toArrow"):
        data = data.toArrow()
    elif not is_table(data):
        raise TypeError(f"`{name}` is no option, and no table of pandas, Polars, Arrow or Spark")
    batches, sink = pa.RecordBatchReader.from_stream(data), pa.BufferOutputStream()
    with pq.ParquetWriter(sink, batches.schema) as writer:
        for batch in batches:
            writer.write_batch(batch)
    return bytes(sink.getvalue())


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
