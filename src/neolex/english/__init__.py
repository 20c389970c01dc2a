"""All that is particular to English: word lists, WordNet, inflection, function words, affixes and slurs."""
