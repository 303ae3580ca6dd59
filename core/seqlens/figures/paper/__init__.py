"""Figures for papers, as PDF, SVG or PNG. Only these modules import matplotlib."""
