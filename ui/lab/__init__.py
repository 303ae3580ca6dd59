"""The Lab page: the exercises, the doctor and the museum of bugs."""
