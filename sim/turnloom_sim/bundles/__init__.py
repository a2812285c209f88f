"""`sim bundle`: a static site that plays one game with our own Python, on Pyodide."""
