"""Which files belong together, and their labels."""
