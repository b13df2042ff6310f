"""Finding what says who a text is about: `names` of skills and developers, and `addresses`."""
