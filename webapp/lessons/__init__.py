"""Guided lessons: Markdown files whose steps name a state of the stage."""
