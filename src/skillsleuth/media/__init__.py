"""Audio and images to text."""
