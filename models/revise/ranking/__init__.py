"""Choosing among candidates, with a calibrated confidence."""
