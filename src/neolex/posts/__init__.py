"""Files and frames in, batches of posts out."""
