"""A wall of small heatmaps: sentences down, models across."""
