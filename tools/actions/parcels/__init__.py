"""Parcels, from the carrier's scan to the case that staff see."""
