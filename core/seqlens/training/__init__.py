"""Batches, teacher-forcing schedules, the training loop and background runs."""
