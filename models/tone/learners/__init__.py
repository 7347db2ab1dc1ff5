"""Learners that train with scikit-learn and predict from plain arrays, with NumPy alone."""
