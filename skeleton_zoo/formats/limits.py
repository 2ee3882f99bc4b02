"""The largest input that the readers take. docs/formats.md states these."""

MAX_BYTES = 4 * 2**30
MAX_JSON_BYTES = 2**30  # Parsed JSON takes several times its size in memory.
MAX_NESTING = 8
MAX_PEOPLE = 64
MAX_JOINTS = 1024
MAX_COLUMNS = 8192
MAX_CELLS = 500_000_000  # In a compressed table.
MAX_SHEET_CELLS = 20_000_000
MAX_TITLE_LINES = 50
# Absent frames cost memory but no bytes on disk, so a mistyped frame number needs a limit of its own.
MAX_ABSENT_VALUES = 20_000_000
