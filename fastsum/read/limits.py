"""Sizes that bound the readers' memory. docs/inputs.md states those that a user can meet."""

MIB = 1 << 20

BLOCK_BYTES = 12 * MIB
HEAD_BYTES = MIB // 4  # from which a file's format is told
SMALL_FILE_BYTES = MIB // 2  # files up to this size are parsed together
BATCH_ROWS = 100_000
SAMPLE_ROWS = 200

MAX_RECORD_BYTES = 32 * MIB
MAX_BLOCK_RECORDS = 1_000_000  # no post is so short that more would fit in a block
MAX_TEXT_BYTES = MIB
MAX_CELL_BYTES = 4 * MIB  # a quote that is still open after this many was a stray one
MAX_COLUMNS = 2_000
MAX_FIELD_DEPTH = 12  # within one post; the post itself can lie at any depth
MAX_ARCHIVE_DEPTH = 4
MAX_WORKBOOK_BYTES = 400 * MIB  # unpacked
MAX_UNDATED_BYTES = 256 * MIB  # of rows that wait for a date that tells day from month
MAX_ZSTD_WINDOW_LOG = 31  # 2 GiB, which Reddit's dumps declare
