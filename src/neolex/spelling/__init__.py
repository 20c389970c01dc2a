"""Near spellings, slips, stretching and splitting."""
