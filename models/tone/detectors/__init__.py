"""Sentisead's five stand-alone detectors, each in the style of a published tool."""
