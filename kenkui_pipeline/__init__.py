"""Kenkui Pipeline: PDF books to text that can be read aloud."""
