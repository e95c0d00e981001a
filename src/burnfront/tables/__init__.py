"""Tables as people save them: delimited text, spreadsheets and Parquet."""

from burnfront.tables.columns import numbers, split_unit
from burnfront.tables.reading import SPREADSHEETS, read_table
from burnfront.tables.writing import check_table_name, write_table

__all__ = ["SPREADSHEETS", "check_table_name", "numbers", "read_table", "split_unit", "write_table"]
