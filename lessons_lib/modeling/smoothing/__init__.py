"""The parts of `fit_smoother`: its spline, and the choice of how much that may bend."""
