"""The house style, and the fingerprints that let tests see a figure."""
