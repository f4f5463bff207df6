"""What happens when: which event causes which job, a thin task for each, and the schedule.

`scan` and `rescore` run those tasks inside one command.
"""
