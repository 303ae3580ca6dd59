"""Homework: users' own models and their doctor, the exercises, the museum of bugs, and grading."""
