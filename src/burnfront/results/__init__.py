"""Results declare their figures and curves once; text, HTML, JSON, frames and charts follow."""

from burnfront.results.result import Result
from burnfront.results.view import Chart, Entry, Series, Table, View
