"""The portable engine: pyte, with what it lacks added."""
