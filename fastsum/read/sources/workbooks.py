"""Reading spreadsheets. Each sheet becomes delimited text, so that its table is found like any other."""

import csv
import io
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from fastsum.errors import InputError
from fastsum.read.limits import MAX_WORKBOOK_BYTES, MIB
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
            yield f" ({title})" if len(workbook.sheet_names) > 1 else "", from_pieces(_as_text(sheet))
    except CalamineError as error:
        raise InputError(f"cannot read it as a spreadsheet ({error}). Save it again, or as CSV.") from error


def _as_text(sheet: Any) -> Iterator[bytes]:
    yield b"\xef\xbb\xbf"  # so that --encoding does not apply
    rows = sheet.iter_rows() if sheet.height else iter(())
    while some := list(islice(rows, 1000)):
        text = io.StringIO()
        csv.writer(text).writerows(some)
        yield text.getvalue().encode()
