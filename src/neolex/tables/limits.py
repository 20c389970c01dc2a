"""How large an input may be. Each limit is far above real posts, and docs/reference/inputs.md states it."""

POST_CHARACTERS = 1_000_000
"""Twenty-five times the longest post that Reddit accepts."""

LINE_BYTES = 256 << 20
"""A line after decompression, or one JSON value. A whole export is often saved as a single line."""

ROW_LINES = 20_000
"""Line breaks in one CSV row. Beyond this, a quote was left open."""

WORKBOOK_BYTES = 2 << 30
"""An xlsx file after decompression; Excel's million rows of posts take about a quarter of it."""

ZSTD_WINDOW_BYTES = 1 << 31
"""What Reddit dumps declare, and the most that the zstd program writes."""

CHUNK_RECORDS, CHUNK_CHARACTERS = 5000, 4_000_000
"""How much is parsed at once, so that memory doesn't follow the size of the file."""
