"""How much the reader takes. A file of events has no limit on its size, unless it is a workbook."""

MEGABYTE = 1 << 20

STATEMENT_BYTES = 500 * MEGABYTE
STATEMENT_ROWS = 5_000_000
WORKBOOK_UNPACKED_BYTES = 2000 * MEGABYTE
WORKBOOK_CELLS = 25_000_000
# The memory in which a workbook is read: so many times its size, within these bounds.
WORKBOOK_MEMORY_TIMES = 100
WORKBOOK_MEMORY_BYTES = (400 * MEGABYTE, 4000 * MEGABYTE)
ROW_CHARACTERS = 8_000_000
COLUMNS = 1000
ROWS_ABOVE_HEADER = 100
PASSED_OVER_LISTED = 1000
LAYOUT_CHARACTERS = 8000
