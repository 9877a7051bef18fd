"""The service as a tutorial would build it, to measure edcem against.

Flask and marshmallow take each job; a Celery chain with default settings runs the stages, one worker for
each; JSON passes between them and through the result backend; clients poll. The sums are edcem's own.

It is spared what edcem must do: it checks no key, keeps no model, and its Redis does not write to disk.
"""
