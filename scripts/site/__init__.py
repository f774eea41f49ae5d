"""`make site`: the whole app as static files, with its Python running on Pyodide."""
