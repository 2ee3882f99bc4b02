"""Archives, the cache of parsed clips, downloads and pickles."""
