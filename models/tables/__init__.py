"""The one reader for users' files: CSV, TSV, xlsx, JSON and JSON lines."""

from models.tables.reader import read_records
from models.tables.records import LABEL, TEXT, Field, Record, TableError

__all__ = ["LABEL", "TEXT", "Field", "Record", "TableError", "read_records"]
