"""A run's life: its folder, the queue, the worker, archives and estimates."""
