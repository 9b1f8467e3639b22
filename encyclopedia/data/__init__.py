"""What an entry takes from a data file. Each function here may raise ReadError.

The tables that a page shows are in `data.tables`.
"""

from encyclopedia.data.comparison import differences, flatten
from encyclopedia.data.extract import Selection, select, select_value
from encyclopedia.data.printing import print_value

__all__ = ["Selection", "differences", "flatten", "print_value", "select", "select_value"]
