"""The widgets of the Evaluate page."""
