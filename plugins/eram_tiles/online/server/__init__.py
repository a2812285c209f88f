"""The server. `api` maps requests to `players`, `completions`, `lobby` and `matches`, which keep all in `tables`."""
