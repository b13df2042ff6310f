"""The sandbox where bubblewrap is missing: Landlock for files, and a seccomp filter for the rest.

It is set up by a process of its own, which then becomes the skill's. That one starts in a clean
environment, so this package imports the standard library alone.
"""
