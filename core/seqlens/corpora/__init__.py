"""Many sentences: readers, the catalogue, downloads, generated tasks, splits and mixtures."""
