"""Reading spreadsheets. Each sheet becomes delimited text, so that its table is found like any other."""

import csv
import io
import zipfile
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any

from fastsum.errors import InputError
from fastsum.read import streams
from fastsum.read.batch import ReadOptions
from fastsum.read.blocks import Blocks
from fastsum.read.limits import MAX_WORKBOOK_BYTES, MIB
from fastsum.read.rows import Rows
from fastsum.read.sample import NotPostsError
from fastsum.read.text_formats import read_text


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return not {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}.isdisjoint(archive.namelist())


def read_workbook(
    name: str, file: IO[bytes], archive: zipfile.ZipFile | None, options: ReadOptions
) -> Iterator[tuple[str, Iterator[Rows]]]:
    """Every sheet that holds posts."""
    from python_calamine import CalamineError, CalamineWorkbook

    if archive and sum(entry.file_size for entry in archive.infolist()) > MAX_WORKBOOK_BYTES:
        raise InputError(f"the workbook unpacks to over {MAX_WORKBOOK_BYTES // MIB} MiB, the limit. Save it as CSV.")
    file.seek(0)
    doubt, found = None, False
    try:
        workbook = CalamineWorkbook.from_filelike(file)
        for title in workbook.sheet_names:
            stretches = read_text(
                Blocks(
                    streams.from_chunks(_as_text(workbook.get_sheet_by_name(title, load_merged_cells=False))).readinto1
                ),
                options,
            )
            try:
                first = list(islice(stretches, 1))
            except NotPostsError as error:
                doubt = doubt or error
                continue
            if first:
                found = True
                yield f"{name} ({title})" if len(workbook.sheet_names) > 1 else name, chain(first, stretches)
    except CalamineError as error:
        raise InputError(f"cannot read it as a spreadsheet ({error}). Save it again, or as CSV.") from error
    if doubt and not found:
        raise doubt


def _as_text(sheet: Any) -> Iterator[bytes]:
    rows = sheet.iter_rows() if sheet.height else iter(())
    while chunk := list(islice(rows, 1000)):
        text = io.StringIO()
        csv.writer(text).writerows(chunk)
        yield text.getvalue().encode()
