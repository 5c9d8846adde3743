"""Spreadsheets, and JSON arrays of rows. Each becomes delimited text, so that its table is found like any other."""

import csv
import io
import json
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from fastsum.errors import InputError
from fastsum.read.limits import MAX_RECORD_BYTES, MAX_WORKBOOK_BYTES, MIB
from fastsum.read.sources.streams import Stream, from_pieces


def sheets_of(stream: Stream, archive: zipfile.ZipFile | None) -> Iterator[tuple[str, Stream]]:
    """Each with what to add to the name of the file."""
    from python_calamine import CalamineError, CalamineWorkbook

    if archive and sum(entry.file_size for entry in archive.infolist()) > MAX_WORKBOOK_BYTES:
        raise InputError(f"the workbook unpacks to over {MAX_WORKBOOK_BYTES // MIB} MiB, the limit. Save it as CSV.")
    stream.seek(0)
    try:
        workbook = CalamineWorkbook.from_filelike(stream)
        for title in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
            rows = sheet.iter_rows() if sheet.height else iter(())
            yield f" ({title})" if len(workbook.sheet_names) > 1 else "", from_pieces(_as_text(rows))
    except CalamineError as error:
        raise InputError(f"cannot read it as a spreadsheet ({error}). Save it again, or as CSV.") from error


def table_of_arrays(stream: Stream) -> Stream:
    try:
        rows = json.loads(stream.read(MAX_RECORD_BYTES))
    except (ValueError, RecursionError):
        raise InputError(f"its JSON is damaged or over {MAX_RECORD_BYTES // MIB} MiB. Save its rows as CSV.") from None
    return from_pieces(_as_text(row if isinstance(row, list) else [row] for row in rows))


def _as_text(rows: Iterator[Any]) -> Iterator[bytes]:
    yield b"\xef\xbb\xbf"  # so that --encoding does not apply
    while some := list(islice(rows, 1000)):
        text = io.StringIO()
        csv.writer(text).writerows(some)
        yield text.getvalue().encode(errors="surrogatepass")
