"""What the page may call: the functions in each module's `__all__`, at `/api/MODULE/NAME`.

Each takes the `Session`, then the request's JSON as keywords. Numbers are SI. Long work returns the
key of a job.
"""
