"""The rows of a table as people save it: delimited text, JSON Lines, gzip of either, and xlsx.
It imports none of the project's other packages.
"""

from userfiles.errors import UserFileError
from userfiles.reading import read_rows, read_table
from userfiles.rows import MissingColumn, TableRow

__all__ = ["MissingColumn", "TableRow", "UserFileError", "read_rows", "read_table"]
