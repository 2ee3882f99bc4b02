"""From clips to training batches: augmentation, mirroring and tf.data."""
