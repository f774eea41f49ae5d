"""The picture of a moment."""
