"""`finetune` and its estimate of accuracy."""
