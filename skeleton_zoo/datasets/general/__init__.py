"""Benchmarks and the corpus pooled into the set that the general model is trained on."""
