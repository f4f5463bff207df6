"""The queues of stories that wait: which stories each holds, their order, its pages and an analyst's round.

`scope` says which queue is meant, and `walk` goes through it for both `queue` and `rounds`.
"""
