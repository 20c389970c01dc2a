"""What a word outside the dictionary is: evidence in, category out."""
