"""Reading and writing files, whoever saved them and whatever befalls the process."""
