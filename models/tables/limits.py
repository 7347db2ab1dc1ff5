"""How much we read. docs/files.md states these."""

FILE_BYTES = 8 * 10**9
RECORD_CHARACTERS = 20 * 10**6
# These two are held in memory; the other formats are read a record at a time.
JSON_DOCUMENT_CHARACTERS = 200 * 10**6
UNPACKED_WORKBOOK_BYTES = 500 * 10**6
ROWS_ABOVE_HEADER = 50
