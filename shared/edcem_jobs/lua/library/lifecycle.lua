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

-- The one way in which a job ends. Only the result outlives it; a model and a study hold their own blobs.
local function end_job(job, status, failure)
  local key, kept = 'job:' .. job.id, {}
  if job.study and job.type ~= 'contribution' then
    release_pool(job)
  end
  if job.type == 'study' then
    settle_study(job, status)
  end
  if status == 'succeeded' and job.type == 'contribution' then
    contribute(job)
  end
  if status == 'succeeded' and job.model_kind then
    keep_model(job, blob_of(job.outputs, 'model'))
  elseif job.model_kind then
    call('HDEL', key, 'model')
  end
  for _, output in ipairs(cjson.decode(job.outputs or '[]')) do
    if status == 'succeeded' and output.role == 'result' then
      kept[#kept + 1] = output
    else
      release(output.blob)
    end
  end
  job.outputs = #kept > 0 and cjson.encode(kept) or '[]'
  set_status(job, status)
  write(key, {ended = now, expires = now + request.retention, outputs = job.outputs, error = failure})
  call('HDEL', key, 'token', 'waiting')
  call('ZADD', 'expiries', now + request.retention, job.id)
  add('unfinished', job.institution, -1)
  add('memory', 'reserved', -job.reserved)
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
  call('ZREM', 'leases', token)
end

local recovered = {}

-- Any job of a lost claim may be the cause, so each goes on alone. Only a crash alone counts against it.
local function recover(token, reason)
  local jobs, claimed = held_by(token)
  for _, job in ipairs(jobs) do
    call('HSET', 'job:' .. job.id, 'alone', 1)
    if claimed == 1 and call('HINCRBY', 'job:' .. job.id, 'crashes', 1) >= MOST_CRASHES then
      end_job(job, 'failed', request.failures[reason])
    else
      enqueue(job)
    end
    add('metrics', 'recovered ' .. job.stage .. ' ' .. reason, 1)
    recovered[#recovered + 1] = {job = job.id, stage = job.stage, reason = reason, status = job.status}
  end
  drop_claim(token)
end
