#!lua flags=allow-oom
-- Take jobs from the lanes in turn: one that is large or must run alone, or several small ones.

-- This process, or the one that it replaced, may have left a claim behind.
recover(request.previous, 'crash')

local turns, jobs, ids, bytes = 'turns:' .. request.stage, {}, {}, 0
while #jobs < request.most_jobs do
  local lane = call('LINDEX', turns, 0)
  if not lane then
    break
  end
  local job = read('job:' .. call('ZRANGE', queue_of(request.stage, lane), 0, 0)[1])
  bytes = bytes + job.size
  local fills_the_claim = job.alone or bytes > request.most_bytes
  if fills_the_claim and #jobs > 0 then
    break
  end
  if dequeue(job) then
    call('RPUSH', turns, call('LPOP', turns))
  end
  if job.status == 'queued' then
    set_status(job, 'running')
  end
  write('job:' .. job.id, {token = request.token, started = job.started or now})
  jobs[#jobs + 1], ids[#ids + 1] = job, job.id
  if fills_the_claim then
    break
  end
end

if #jobs > 0 then
  call('HSET', 'claims', request.token, cjson.encode(ids))
  call('ZADD', 'leases', now + request.lease, request.token)
  wake_if_work_waits(request.stage)
end
return reply({jobs = jobs, recovered = recovered})
