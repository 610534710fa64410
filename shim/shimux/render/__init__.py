"""Screens and recordings in forms that other programs show: HTML, SVG, PNG and asciicast."""
