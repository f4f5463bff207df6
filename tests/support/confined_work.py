"""Functions for the parsing process to run, in a module that is quick to import."""

import os

from harvester.confinement import confined


@confined(10)
def process_id():
    return os.getpid()


@confined(0.05)
def spin():
    while True:
        pass


@confined(10)
def allocate(size):
    return len(bytes(size))


@confined(10)
def send_signal(number):
    os.kill(os.getpid(), number)
