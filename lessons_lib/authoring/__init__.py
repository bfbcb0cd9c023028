"""For authors: running notebooks, storing their outputs, and the answer key."""
