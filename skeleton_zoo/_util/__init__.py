"""Files, messages and versioned records, which every other part uses."""
