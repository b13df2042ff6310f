"""A crawl's jobs and workers. Whatever is true of a crawl is in its database, and nowhere else."""
