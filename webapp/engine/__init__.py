"""The maths: layers over a recording tape. NumPy only."""
