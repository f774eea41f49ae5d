"""Runs side by side, for the page that compares them."""
