"""Training runs, cross-validation and fine-tuning."""
