#!lua flags=allow-oom
-- Open a study, invite to it, withdraw from it or delete it. The caller has checked who may.
local id, key = request.id, 'study:' .. request.id
local study = read(key)

local function invite(institutions)
  for _, institution in ipairs(institutions) do
    call('HSET', key, 'member:' .. institution, 1)
    call('ZADD', 'studies:' .. institution, 'NX', next_number(), id)
  end
end

if request.action == 'open' then
  if not study.id then
    if not is_stored(request.scheme) then
      return refuse('not-found')
    end
    hold(request.scheme)
    add('stored', request.owner, RECORD_BYTES)
    write(key, {
      id = id,
      owner = request.owner,
      name = request.name,
      scheme = request.scheme,
      status = 'open',
      revision = 0,
      created = now,
    })
    invite(request.members)
  end
elseif not study.id then
  return refuse('not-found')
elseif request.action == 'delete' then
  local closing = read('job:' .. (study.job or ''))
  if closing.id then
    cancel(closing)
  end
  for name in pairs(study) do
    local institution = string.match(name, '^member:(.*)$')
    if institution then
      withdraw(id, institution)
      call('ZREM', 'studies:' .. institution, id)
    end
  end
  release(study.scheme)
  each_blob(study.outputs, release)
  add('stored', study.owner, -RECORD_BYTES)
  call('DEL', key)
elseif study.status ~= 'open' then
  return refuse('study-closed')
elseif request.action == 'invite' then
  invite(request.members)
else
  withdraw(id, request.institution)
  -- A table that is still being read must not undo this.
  call('HSET', key, 'latest:' .. request.institution, next_number())
end
return reply({})
