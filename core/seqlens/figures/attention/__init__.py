"""One translation: the heatmap, the lines and the steps."""
