"""Training the frozen encoder that `finetune` puts beside its own network."""
