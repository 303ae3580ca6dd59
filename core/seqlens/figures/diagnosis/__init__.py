"""Why the search did not return an expected translation."""
