-- How a job starts, ends, survives a crash and is removed.

local MOST_CRASHES = 3

local function is_unfinished(job)
  return job.status == 'queued' or job.status == 'running'
end

local function set_status(job, status)
  call('HSET', 'job:' .. job.id, 'status', status)
  if job.batch then
    add('batch:' .. job.batch, job.status, -1)
    add('batch:' .. job.batch, status, 1)
  end
  job.status = status
end

-- A queued record, which is in no queue yet. Check `refusal_to_store` first.
local function create_job(job)
  local institution = job.institution
  job.status, job.created, job.number, job.lane = 'queued', now, next_number(), lane_of(job)
  each_blob(job.inputs, pin)
  each_blob(job.long_options, pin)
  write('job:' .. job.id, job)
  call('ZADD', 'jobs:' .. institution, job.number, job.id)
  call('ZADD', job.batch and 'members:' .. job.batch or 'singles:' .. institution, job.number, job.id)
  add('stored', institution, RECORD_BYTES + #job.options)
  add('unfinished', institution, 1)
  add('memory', 'reserved', job.reserved)
  add('reserved', institution, job.reserved)
  announce('submitted', job)
end

local function keep_job(job)
  job.kept = 1
  call('HSET', 'job:' .. job.id, 'kept', 1)
  call('HDEL', 'job:' .. job.id, 'expires')
  call('ZREM', 'expiries', job.id)
end

-- The retention time starts now, or when the job ends.
local function let_expire(job)
  job.kept = nil
  call('HDEL', 'job:' .. job.id, 'kept')
  if not is_unfinished(job) then
    local expires = math.max(now, steady_time()) + request.retention
    call('HSET', 'job:' .. job.id, 'expires', expires)
    call('ZADD', 'expiries', expires, job.id)
  end
end

-- Let go of those of an ending job's inputs for which `is_spent` is true.
local function drop_inputs(job, is_spent)
  local lasting = {}
  for _, input in ipairs(cjson.decode(job.inputs)) do
    if is_spent(input) then
      release(input.blob)
    else
      lasting[#lasting + 1] = input
    end
  end
  job.inputs = #lasting > 0 and cjson.encode(lasting) or '[]'
  call('HSET', 'job:' .. job.id, 'inputs', job.inputs)
end

-- The one way in which a job ends. Only its result or its error outlives it; features hold their own blobs.
local function end_job(job, status, failure)
  local key, lasting = 'job:' .. job.id, {}
  each_blob(job.inputs, unpin)
  each_blob(job.long_options, unpin)
  announce('ending', job, status)
  for _, output in ipairs(cjson.decode(job.outputs or '[]')) do
    if output.role == (status == 'succeeded' and 'result' or 'error') then
      lasting[#lasting + 1] = output
      queue_move(output.blob)
    else
      release(output.blob)
    end
  end
  job.outputs = #lasting > 0 and cjson.encode(lasting) or '[]'
  set_status(job, status)
  write(key, {ended = now, outputs = job.outputs, error = failure})
  call('HDEL', key, 'token', 'waiting', 'lane', 'size', 'reserved', 'follows', 'slow', 'alone', 'crashes')
  if not job.kept then
    let_expire(job)
  end
  add('unfinished', job.institution, -1)
  add('memory', 'reserved', -job.reserved)
  -- Of its jobs, 0.1.0 kept only the sum.
  if job.version and call('HINCRBY', 'reserved', job.institution, -job.reserved) == 0 then
    call('HDEL', 'reserved', job.institution)
  end
  add('metrics', 'ended ' .. job.type .. ' ' .. status, 1)
  if failure then
    add('metrics', 'failed ' .. job.stage .. ' ' .. cjson.decode(failure).code, 1)
  end
  ended[#ended + 1] = job.id
  if job.batch and count('batch:' .. job.batch, 'queued') + count('batch:' .. job.batch, 'running') == 0 then
    ended[#ended + 1] = job.batch
  end
end

local function cancel(job)
  if is_unfinished(job) then
    dequeue(job)
    call('ZREM', 'postponed', job.id)
    end_job(job, 'cancelled')
  end
end

-- An idempotency key lasts as long as the job or batch that it made.
local function delete_record(key)
  local ticket = call('HGET', key, 'ticket')
  if ticket then
    call('DEL', ticket)
  end
  call('DEL', key)
end

local function remove(job)
  cancel(job)
  each_blob(job.inputs, release)
  each_blob(job.long_options, release)
  each_blob(job.outputs, release)
  add('stored', job.institution, -RECORD_BYTES - #job.options)
  delete_record('job:' .. job.id)
  call('ZREM', 'expiries', job.id)
  call('ZREM', 'jobs:' .. job.institution, job.id)
  call('ZREM', 'singles:' .. job.institution, job.id)
  if job.batch then
    add('batch:' .. job.batch, job.status, -1)
    call('ZREM', 'members:' .. job.batch, job.id)
    if call('EXISTS', 'members:' .. job.batch) == 0 then
      delete_record('batch:' .. job.batch)
      call('ZREM', 'batches:' .. job.institution, job.batch)
    end
  end
  announce('removed', job)
end

-- The jobs that a token still holds, and how many it claimed.
local function held_by(token)
  local ids, jobs = cjson.decode(call('HGET', 'claims', token) or '[]'), {}
  for _, id in ipairs(ids) do
    local job = read('job:' .. id)
    if job.token == token then
      jobs[#jobs + 1] = job
    end
  end
  return jobs, #ids
end

local function drop_claim(token)
  call('HDEL', 'claims', token)
  call('HDEL', 'holders', token)
  call('ZREM', 'leases', token)
end

local recovered = {}

-- Any job of a lost claim may be the cause, so each goes on alone. Only a crash alone counts against it.
-- `overran` is the id of the job that passed its time limit, which would only do so again.
local function recover(token, reason, overran)
  local jobs, claimed = held_by(token)
  for _, job in ipairs(jobs) do
    call('HSET', 'job:' .. job.id, 'alone', 1)
    if job.id == overran then
      end_job(job, 'failed', request.failures['time-limit'])
    elseif claimed == 1 and call('HINCRBY', 'job:' .. job.id, 'crashes', 1) >= MOST_CRASHES then
      end_job(job, 'failed', request.failures.crash)
    else
      enqueue(job)
    end
    add('metrics', 'recovered ' .. job.stage .. ' ' .. reason, 1)
    recovered[#recovered + 1] = {job = job.id, stage = job.stage, reason = reason, status = job.status}
  end
  drop_claim(token)
end
