"""Tables as people save them: delimited text, spreadsheets and Parquet."""

from burnfront.tables.columns import Role, find_column, numbers, read_column
from burnfront.tables.headers import Header, bare, read_header, split_unit, words_in
from burnfront.tables.reading import SPREADSHEETS, read_table
from burnfront.tables.writing import check_table_name, write_table
