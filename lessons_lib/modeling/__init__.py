"""Metrics, folds and model fits. Nothing here knows of files, plots or Jupyter."""
