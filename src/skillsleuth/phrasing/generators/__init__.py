"""The ways of making paraphrases. Each implements `model.phrasing.Generator`."""
