"""Exporting a model, checking the export, and explaining a prediction."""
