"""Forests, boosting and calibration."""
