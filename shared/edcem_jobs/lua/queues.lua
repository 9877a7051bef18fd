#!lua flags=no-writes
-- For each stage: how many jobs wait, and the longest wait at the head of a lane.
local queues = {}
for i, stage in ipairs(request.stages) do
  local depth, age = 0, 0
  for _, lane in ipairs(call('LRANGE', 'turns:' .. stage, 0, -1)) do
    local queue = queue_of(stage, lane)
    depth = depth + call('ZCARD', queue)
    age = math.max(age, now - call('HGET', 'job:' .. call('ZRANGE', queue, 0, 0)[1], 'waiting'))
  end
  queues[i] = {stage = stage, depth = depth, age = age}
end
return reply({queues = queues, now = now})
