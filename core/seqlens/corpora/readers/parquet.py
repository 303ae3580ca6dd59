"""Parquet files, with flat columns or nested as on the Hugging Face Hub."""

from collections.abc import Iterator
from typing import Any

from seqlens.corpora.readers.archives import File
from seqlens.corpora.readers.options import MAX_BYTES, MAX_PAIRS, too_large, too_many_rows
from seqlens.corpora.readers.records import flattened
from seqlens.corpora.readers.table import Findings, Table, from_records
from seqlens.errors import SeqlensError

_BATCH = 256  # rows


def read_parquet(file: File, found: Findings) -> Table:
    found.format = "Parquet"
    return from_records(map(flattened, _records(file)))


def _records(file: File) -> Iterator[dict[str, Any]]:
    import pyarrow as pa  # type: ignore[import-untyped]
    import pyarrow.parquet as pq  # type: ignore[import-untyped]

    try:
        table = pq.ParquetFile(pa.BufferReader(file.content))
        if table.metadata.num_rows > MAX_PAIRS:
            raise too_many_rows(file.name)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        if sum(group.total_byte_size for group in groups) > MAX_BYTES:
            raise too_large(file.name)
        texts = [field.name for field in table.schema_arrow if "string" in str(field.type)]
        if not texts:
            raise SeqlensError(f"{file.name} has no column of text.")
        size = 0
        for batch in table.iter_batches(_BATCH, columns=texts, use_threads=False):
            # The stated size counts a repeated text only once.
            if (size := size + batch.nbytes) > MAX_BYTES:
                raise too_large(file.name)
            yield from batch.to_pylist(maps_as_pydicts="lossy")
    except (pa.ArrowException, OSError, ValueError):
        raise SeqlensError(f"{file.name} is a damaged or incomplete Parquet file.") from None
