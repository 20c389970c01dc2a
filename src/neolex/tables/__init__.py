"""CSV, xlsx and JSON, in and out, as people save them."""

from neolex.tables.columns import Row, read_pairs, read_table, read_word_list
from neolex.tables.files import InputFile, open_input
from neolex.tables.writing import spreadsheet_safe, write_csv

__all__ = [
    "InputFile",
    "Row",
    "open_input",
    "read_pairs",
    "read_table",
    "read_word_list",
    "spreadsheet_safe",
    "write_csv",
]
