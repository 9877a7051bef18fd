#!lua flags=allow-oom
-- Take jobs from the first lane whose turn it is and that this worker has room for: one job that is slow, large
-- or must run alone, or several short ones. They are of one institution, so none waits on another's job.
local stage, worker, capacity = request.stage, request.worker, request.capacity

-- This process, or the one that it replaced, may have left a claim behind.
recover(request.previous, 'crash')
stop_lingering(stage)

local held = {}  -- how many of this worker's claims fall under each of these limits

-- `capacity` is that of worker/capacity.py.
local function limits_of(lane)
  local kind, institution = describe_lane(lane)
  local own = kind .. ':' .. institution
  if kind == 'slow' then
    return {[own] = math.huge, slow = held[own] and capacity.slow_shared or capacity.slow}
  end
  return {
    [own] = capacity.each,
    ['short or long:' .. institution] = capacity.each + 1,
    [kind] = kind == 'long' and capacity.large or math.huge,
  }
end

local function count_claim(lane)
  for name in pairs(limits_of(lane)) do
    held[name] = (held[name] or 0) + 1
  end
end

local function has_room(lane)
  for name, most in pairs(limits_of(lane)) do
    if (held[name] or 0) >= most then
      return false
    end
  end
  return true
end

local function next_lane()
  local lanes = call('LRANGE', 'turns:' .. stage, 0, -1)
  for _, lane in ipairs(lanes) do
    if has_room(lane) then
      return lane, #lanes
    end
  end
end

local function has_other_workers()
  for _, name in ipairs(call('HKEYS', 'workers')) do
    if name ~= worker and string.sub(name, 1, #stage) == stage then
      return true
    end
  end
end

for _, holder in ipairs(call('HVALS', 'holders')) do
  local _, its_worker, its_lane = describe_holder(holder)
  if its_worker == worker then
    count_claim(its_lane)
  end
end

local lane, lanes = next_lane()
if not lane then
  return reply({jobs = {}, recovered = recovered})
end

-- The more lanes wait, the shorter each one's turn.
local jobs, ids, bytes, has_more = {}, {}, 0, true
while has_more and #jobs < request.most_jobs / lanes do
  local job = read('job:' .. call('ZRANGE', queue_of(stage, lane), 0, 0)[1])
  bytes = bytes + job.size
  local fills_the_claim = job.alone or job.slow == stage or bytes > LARGE_BYTES
  if fills_the_claim and #jobs > 0 then
    break
  end
  has_more = dequeue(job)
  if job.status == 'queued' then
    set_status(job, 'running')
  end
  write('job:' .. job.id, {token = request.token, started = job.started or now})
  jobs[#jobs + 1], ids[#ids + 1] = job, job.id
  if fills_the_claim then
    break
  end
end
if has_more then
  call('LREM', 'turns:' .. stage, 1, lane)
  call('RPUSH', 'turns:' .. stage, lane)
end

call('HSET', 'claims', request.token, cjson.encode(ids))
call('HSET', 'holders', request.token, stage .. ' ' .. worker .. ' ' .. lane)
call('ZADD', 'leases', now + request.lease, request.token)
count_claim(lane)
if next_lane() or has_other_workers() then
  wake_if_work_waits(stage)
end
return reply({jobs = jobs, recovered = recovered})
