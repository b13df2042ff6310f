"""Auditing many skills, and losing none.

`run` begins a crawl, whose jobs `planning` writes down, and `joining` helps with one. On each
machine a `supervisor` takes jobs from the database and stores their results. It has a `monitor`
for each worker `process`, in which `child` receives the jobs and `runner` does the audits.
"""
