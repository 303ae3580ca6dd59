"""The lecture: its text in each language, and the question, answer and figure of each slide."""
