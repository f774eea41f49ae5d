"""Trains the shipped models: `python -m scripts.shipped --help`."""
