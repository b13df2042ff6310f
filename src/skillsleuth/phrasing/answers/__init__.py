"""Whether a chatbot's answers say the same, and whether they are answers at all."""
