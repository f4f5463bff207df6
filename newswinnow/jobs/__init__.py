"""Work as leased rows, and the processes that run it: worker, scheduler, Celery and supervisor.

Nothing here knows a kind of job; `pipeline` supplies those.
"""
