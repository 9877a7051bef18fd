#!lua flags=allow-oom
-- What every worker does each second: renew its own leases, then sweep for everyone.
local OUTAGE_SECONDS, GRACE_SECONDS, MOST_EXPIRED = 4, 3, 1000

for token, reason in pairs(request.lost) do
  recover(token, reason)
end

local void = {}
for _, token in ipairs(request.tokens) do
  if #held_by(token) > 0 then
    call('ZADD', 'leases', now + request.lease, token)
  else
    void[#void + 1] = token
  end
end

-- If nobody could tick, Redis was away, and live workers need a moment to renew before they are given up.
local sweeps = read('workers:sweeps')
local in_grace = now - (sweeps.last or 0) > OUTAGE_SECONDS or now < tonumber(sweeps.resume or 0)
if not in_grace then
  for _, token in ipairs(call('ZRANGEBYSCORE', 'leases', '-inf', now)) do
    recover(token, 'crash')
  end
end

for _, id in ipairs(call('ZRANGEBYSCORE', 'expiries', '-inf', now, 'LIMIT', 0, MOST_EXPIRED)) do
  remove(read('job:' .. id))
end

for _, stage in ipairs(request.stages) do
  wake_if_work_waits(stage)
end

-- What follows is stale within seconds, so it is not worth a write to disk.
redis.set_repl(redis.REPL_NONE)
call('HSET', 'workers:sweeps', 'last', now)
if now - (sweeps.last or 0) > OUTAGE_SECONDS then
  call('HSET', 'workers:sweeps', 'resume', now + GRACE_SECONDS)
end
local worker = request.worker
if request.probe then
  wake('probe:' .. worker.name)
  call('EXPIRE', 'probe:' .. worker.name, 60)
end
if request.listed then
  call('HSET', 'workers', worker.name, cjson.encode(worker))
  call('ZADD', 'workers:seen', now, worker.name)
elseif call('HEXISTS', 'workers', worker.name) == 1 then
  call('ZADD', 'workers:seen', 0, worker.name)
end
for _, name in ipairs(call('ZRANGEBYSCORE', 'workers:seen', '-inf', now - request.silence)) do
  call('HDEL', 'workers', name)
  call('ZREM', 'workers:seen', name)
end
redis.set_repl(redis.REPL_ALL)

return reply({void = void, recovered = recovered})
