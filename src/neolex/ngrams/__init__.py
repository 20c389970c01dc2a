"""The Kneser-Ney trigram model of standard English."""
