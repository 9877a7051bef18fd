#!lua flags=allow-oom
-- Store what a claim made, and move its jobs on. A job that the token no longer holds is left as it is.
local statuses = {}

for _, blob in ipairs(request.blobs) do
  if not is_at_hand(blob) then
    return reply({again = true})
  end
end

for _, job in ipairs((held_by(request.token))) do
  local done = request.done[job.id]
  if not done then
    enqueue(job)
  elseif done.error then
    end_job(job, 'failed', done.error)
  elseif job.type == 'contribution' and not is_open(job.study) then
    end_job(job, 'failed', request.failures['study-closed'])
  else
    each_blob(done.changes.outputs, hold)
    each_blob(job.outputs, release)
    write('job:' .. job.id, done.changes)
    for name, value in pairs(done.changes) do
      job[name] = value
    end
    if done.next_stage then
      job.stage = done.next_stage
      enqueue(job)
    else
      end_job(job, 'succeeded')
    end
  end
  statuses[job.id] = job.status
end

if call('HEXISTS', 'claims', request.token) == 1 then
  for name, amount in pairs(request.metrics) do
    add('metrics', name, amount)
  end
end
drop_claim(request.token)
return reply({statuses = statuses})
