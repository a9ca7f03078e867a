"""Our extension: POS tags and chunks together, from words."""
