"""Actions generated on real people's bodies, in more styles than the few sets that recorded them have."""
