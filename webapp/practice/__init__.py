"""Exercises drawn from a seed and answered by the engine, for `/practice` and the worksheet."""
