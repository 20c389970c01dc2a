"""The senses of a term, and the reader that tells them apart in context."""
