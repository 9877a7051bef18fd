#!lua
-- Accept all of the request's jobs, or none. With `trial`, only say whether they would be accepted.
local institution, limits, ticket = request.institution, request.limits, request.ticket

if ticket then
  local earlier = read(ticket.key)
  if earlier.id then
    if earlier.fingerprint ~= ticket.fingerprint then
      return refuse('idempotency-key-reused')
    end
    return reply({id = earlier.id})
  end
end

local study = request.study
if study and not is_open(study.id) then
  return refuse('study-closed')
end
if study and study.revision and count('study:' .. study.id, 'revision') ~= study.revision then
  return refuse('study-changed')
end

if #request.jobs > limits.queued then
  return refuse('batch-over-quota')
end
if count('unfinished', institution) + #request.jobs > limits.queued then
  return refuse('too-many-jobs')
end

local incoming, reserved = 0, 0
for _, blob in ipairs(request.blobs) do
  if not is_stored(blob) then
    if not request.trial and not is_at_hand(blob) then
      return refuse('not-found')
    end
    incoming = incoming + size_and_owner(blob)
  end
end
for _, job in ipairs(request.jobs) do
  incoming = incoming + RECORD_BYTES + #job.options
  reserved = reserved + job.reserved
end
if count('stored', institution) + incoming > limits.stored then
  return refuse('storage-full')
end

-- Room is set aside for what unfinished jobs will write, so that all that was accepted can finish.
local memory = redis.call('INFO', 'memory')
local room = limits.memory_share * string.match(memory, '\nmaxmemory:(%d+)')
if room > 0 then
  if incoming + reserved > room then
    return refuse('too-large-for-server')
  end
  local used = string.match(memory, '\nused_memory:(%d+)') - request.staged_bytes
  if used + count('memory', 'reserved') + incoming + reserved > room then
    return refuse('server-full')
  end
end

if request.trial then
  return reply({})
end

local batch = request.batch
for _, job in ipairs(request.jobs) do
  each_blob(job.inputs, hold)
  job.institution, job.status, job.created, job.number = institution, 'queued', now, next_number()
  job.batch, job.study = batch and batch.id, study and study.id or job.study
  job.lane = (batch and 'batches:' or 'singles:') .. institution
  write('job:' .. job.id, job)
  call('ZADD', 'jobs:' .. institution, job.number, job.id)
  call('ZADD', batch and 'members:' .. batch.id or 'singles:' .. institution, job.number, job.id)
  add('stored', institution, RECORD_BYTES + #job.options)
  enqueue(job)
end
add('unfinished', institution, #request.jobs)
add('memory', 'reserved', reserved)

local id = batch and batch.id or request.jobs[1].id
if batch then
  write('batch:' .. id, {id = id, institution = institution, name = batch.name, created = now, queued = #request.jobs})
  call('ZADD', 'batches:' .. institution, next_number(), id)
end
if study and study.revision then
  write('study:' .. study.id, {status = 'closing', job = id})
end
if ticket then
  write(ticket.key, {id = id, fingerprint = ticket.fingerprint})
  write((batch and 'batch:' or 'job:') .. id, {ticket = ticket.key})
end
return reply({id = id})
