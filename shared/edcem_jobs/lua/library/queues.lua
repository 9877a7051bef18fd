-- Work waits in one queue per stage and lane. An institution has lanes for batches and for single jobs, each
-- short, slow (an analysis, say, at its last stage) or long (a large table, at every stage).
-- "turns:STAGE" lists the lanes that hold work, and the first has the next turn.

local LARGE_BYTES = 2 ^ 20
local POSTPONE_SECONDS, LINGER_MILLISECONDS = 2, 1100

local function lane_of(job)
  local kind = tonumber(job.size) > LARGE_BYTES and 'long-' or job.slow == job.stage and 'slow-' or ''
  return kind .. (job.batch and 'batches:' or 'singles:') .. job.institution
end

-- Gives 'short', 'slow' or 'long', and the institution.
local function describe_lane(lane)
  return string.match(lane, '^(%a+)%-') or 'short', string.match(lane, ':(.*)$')
end

-- "holders" has each claim's stage, worker and lane.
local function describe_holder(holder)
  return string.match(holder, '^(%S+) (%S+) (.*)$')
end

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

-- The process that last finished a claim waits for the next message itself, on a list of its own.
local function start_lingering(stage)
  call('SET', 'wake:lingers:' .. stage, 1, 'PX', LINGER_MILLISECONDS)
end

local function stop_lingering(stage)
  call('DEL', 'wake:lingers:' .. stage)
  call('DEL', 'wake:direct:' .. stage)
end

local function wake_stage(stage)
  wake((call('DEL', 'wake:lingers:' .. stage) == 1 and 'wake:direct:' or 'wake:') .. stage)
end

local function wake_if_work_waits(stage)
  if call('LLEN', 'turns:' .. stage) > 0 then
    wake_stage(stage)
  end
end

-- Whether a process holds other short jobs of this job's batch lane. It looks for more in a moment anyway.
local function is_batch_in_hand(job)
  if string.sub(job.lane, 1, 8) == 'batches:' then
    for _, holder in ipairs(call('HVALS', 'holders')) do
      local stage, _, lane = describe_holder(holder)
      if stage == job.stage and lane == job.lane then
        return true
      end
    end
  end
end

-- A job keeps its number, so one that is put back does not lose its place.
local function enqueue(job)
  job.lane = lane_of(job)
  local queue = queue_of(job.stage, job.lane)
  call('HSET', 'job:' .. job.id, 'stage', job.stage, 'lane', job.lane, 'waiting', now)
  call('HDEL', 'job:' .. job.id, 'token')
  call('ZADD', queue, job.number, job.id)
  if call('ZCARD', queue) == 1 then
    call('RPUSH', 'turns:' .. job.stage, job.lane)
    if not is_batch_in_hand(job) then
      wake_stage(job.stage)
    end
  end
end

-- For a job whose input is in a file store that is away. It waits in no lane, so those behind it go on.
local function postpone(job)
  call('HDEL', 'job:' .. job.id, 'token')
  call('ZADD', 'postponed', now + POSTPONE_SECONDS, job.id)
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
