"""Released names that have moved. They still answer from their old places, with a warning."""
