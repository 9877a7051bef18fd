#!lua flags=allow-oom
-- Find the institution behind a key or a session, and count the request against its rate.
local digest = request.key or call('GET', 'session:' .. request.session)
local key = digest and call('HGET', 'keys', digest)
if not key then
  return refuse('unauthorized')
end
local institution = cjson.decode(key).institution

-- The generic cell rate algorithm: `due` is when the requests so far will have been paid for, in microseconds.
local moment = clock[1] * 1e6 + clock[2]
local due = math.max(tonumber(call('GET', 'rate:' .. institution) or 0), moment) + request.interval
if due - moment > request.burst then
  return refuse('too-many-requests')
end
-- Not worth a write to disk for every request.
redis.set_repl(redis.REPL_NONE)
call('SET', 'rate:' .. institution, due)
redis.set_repl(redis.REPL_ALL)
return reply({institution = institution, key = digest})
