"""What the numbers mean: their layout, channels and axes."""
