"""Text, tables and Office files: reading them as people save them, and writing them whole."""
