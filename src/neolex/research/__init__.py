"""The questions that researchers and moderators put to the posts."""
