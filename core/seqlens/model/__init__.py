"""What every model offers to the search, how it is stored, and how it is loaded."""
