"""Where the labels of a user's recordings come from: folders, runs of rows, or annotations."""
