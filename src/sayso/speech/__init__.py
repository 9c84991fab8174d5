"""Voice detection, the recogniser, the voice and speakable text."""
