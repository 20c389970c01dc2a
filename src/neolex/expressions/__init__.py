"""The entries that judging single unknown words misses: phrases, nicknames, emotes and new senses."""
