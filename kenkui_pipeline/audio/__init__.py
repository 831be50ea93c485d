"""Speech: voices, cached chapters and the M4B file. It needs the `audio` extra."""
