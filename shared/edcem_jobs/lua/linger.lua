#!lua flags=allow-oom
-- Say that a process still waits for this stage's messages itself. That is not worth a write to disk.
redis.set_repl(redis.REPL_NONE)
start_lingering(request.stage)
redis.set_repl(redis.REPL_ALL)
return reply({})
