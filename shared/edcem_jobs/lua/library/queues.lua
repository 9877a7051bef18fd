-- Work waits in one queue per stage and lane. An institution has two lanes, one for batches and one for
-- single jobs. "turns:STAGE" lists the lanes that hold work, and the first has the next turn.

local function queue_of(stage, lane)
  return 'queue:' .. stage .. ':' .. lane
end

-- Leave a Celery message (protocol 2, in kombu's envelope) unless one waits. Sent from here, it is part of
-- the write that made the work. It carries nothing, so losing or doubling it does no harm.
local function wake(celery_queue)
  if call('LLEN', celery_queue) > 0 then
    return
  end
  local id = redis.sha1hex(celery_queue .. clock[1] .. '.' .. clock[2])
  call('LPUSH', celery_queue, cjson.encode({
    body = '[[], {}, {}]',
    ['content-type'] = 'application/json',
    ['content-encoding'] = 'utf-8',
    headers = {lang = 'py', task = 'edcem.work', id = id},
    properties = {
      correlation_id = id,
      delivery_tag = id,
      delivery_info = {exchange = '', routing_key = PREFIX .. celery_queue},
    },
  }))
end

local function wake_if_work_waits(stage)
  if call('LLEN', 'turns:' .. stage) > 0 then
    wake('wake:' .. stage)
  end
end

-- A job keeps its number, so one that is put back does not lose its place.
local function enqueue(job)
  local queue = queue_of(job.stage, job.lane)
  call('HSET', 'job:' .. job.id, 'stage', job.stage, 'waiting', now)
  call('HDEL', 'job:' .. job.id, 'token')
  call('ZADD', queue, job.number, job.id)
  if call('ZCARD', queue) == 1 then
    call('RPUSH', 'turns:' .. job.stage, job.lane)
    wake('wake:' .. job.stage)
  end
end

-- Gives true if the lane has more work.
local function dequeue(job)
  local queue = queue_of(job.stage, job.lane)
  call('ZREM', queue, job.id)
  if call('EXISTS', queue) == 1 then
    return true
  end
  call('LREM', 'turns:' .. job.stage, 1, job.lane)
end
