"""Written numbers, sentences, words and their order, in no particular format."""
