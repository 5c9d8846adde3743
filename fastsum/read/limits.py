"""Sizes that bound the readers' memory. docs/inputs.md states those that a user can meet."""

MIB = 1 << 20

BLOCK_BYTES = 12 * MIB
BATCH_ROWS = 100_000
SAMPLE_ROWS = 200

MAX_RECORD_BYTES = 32 * MIB
MAX_BLOCK_RECORDS = 1_000_000  # no post is so short that more would fit in a block
MAX_TEXT_BYTES = MIB
MAX_COLUMNS = 2_000
MAX_ARCHIVE_DEPTH = 4
MAX_WORKBOOK_BYTES = 400 * MIB  # unpacked
MAX_UNDATED_BYTES = 256 * MIB  # of rows that wait for a date that tells day from month
MAX_ZSTD_WINDOW_LOG = 31  # 2 GiB, which Reddit's dumps declare
