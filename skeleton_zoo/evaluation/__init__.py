"""Measuring a model against labels."""
