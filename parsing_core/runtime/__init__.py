"""A trained network: running it, exporting it, and saving it as a folder."""
