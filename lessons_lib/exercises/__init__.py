"""Self-checking practice: one mechanism, and a module for each notebook."""
