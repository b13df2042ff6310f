"""Testing a skill's model with paraphrases of its samples."""
