#!lua flags=allow-oom
-- Publish a model ("sealed" or "disclosed"), withdraw it (no `publication`), or delete it.
local member = request.id .. ':' .. request.owner
local model = read('model:' .. member)
if not model.id then
  return refuse('not-found')
end

if request.publication then
  if model.study then
    return refuse('pooled-model')
  end
  write('model:' .. member, {publication = request.publication})
  call('ZADD', 'published', 'NX', next_number(), member)
  call('ZADD', 'publishers:' .. model.id, 'NX', next_number(), model.owner)
  return reply({})
end

call('HDEL', 'model:' .. member, 'publication')
call('ZREM', 'published', member)
call('ZREM', 'publishers:' .. model.id, model.owner)
if request.delete then
  release(model.blob)
  add('stored', model.owner, -RECORD_BYTES)
  call('DEL', 'model:' .. member)
  call('ZREM', 'models:' .. model.owner, member)
end
return reply({})
