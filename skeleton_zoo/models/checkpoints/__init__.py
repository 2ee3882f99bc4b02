"""The checkpoints of PYSKL and MMAction2: reading them without PyTorch, and fetching the published ones."""
