"""A run and what can be worked out from it: numbers, with no captions or pixels."""
