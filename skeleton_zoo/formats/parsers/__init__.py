"""From bytes to numbers and names, with one file for each format."""
