"""The service as a tutorial would build it, to measure edcem against.

Flask and marshmallow take each job; a Celery chain with default settings runs the stages, one worker for
each; JSON passes between them and through the result backend; clients poll. The sums are edcem's own.
An analysis is one task, which calls release 0.1.0. Each worker has as many processes as there are cores.

It is spared what edcem must do: it checks no key, keeps no model, and its Redis does not write to disk.
"""
