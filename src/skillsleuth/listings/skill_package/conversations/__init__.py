"""The APIs of Alexa Conversations, from ACDL or from the console's export."""
