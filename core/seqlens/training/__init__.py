"""The training loop: recipes, batches, schedules, loss, updates and validation."""
