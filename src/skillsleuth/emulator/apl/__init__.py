"""As much of the Alexa Presentation Language as decides what a document sends and says."""
