"""Testing a bot's answers with paraphrases of questions."""
