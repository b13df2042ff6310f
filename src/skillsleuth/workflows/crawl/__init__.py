"""Auditing many skills, and losing none.

`commands` begins or joins a crawl, and `planning` writes down its jobs. A `supervisor` trades
results for jobs with the database, and hands the jobs to each `slot`'s process, where `runner`
does the audits.
"""
