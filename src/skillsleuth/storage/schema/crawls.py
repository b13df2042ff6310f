"""A crawl's plan and progress."""
