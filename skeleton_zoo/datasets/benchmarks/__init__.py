"""The public datasets, one file each."""
