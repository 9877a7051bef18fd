-- A blob is "size:digest:owner". Its owner is charged for it from the first reference to the last.

-- The charge for a job, model or study itself, so that they cannot pile up for free.
local RECORD_BYTES = 2048

local function size_and_owner(blob)
  local size, owner = string.match(blob, '^(%d+):%x+:(.*)$')
  return tonumber(size), owner
end

local function is_stored(blob)
  return call('HEXISTS', 'references', blob) == 1
end

-- Redis cannot undo half a script, so ask this of every blob before the first write.
local function is_at_hand(blob)
  return request.sources[blob] ~= nil
    or is_stored(blob)
    or redis.call('LLEN', request.stage_prefix .. blob) == math.max(1, math.ceil(size_and_owner(blob) / CHUNK))
end

local function hold(blob)
  if call('HINCRBY', 'references', blob, 1) > 1 then
    return
  end
  if request.sources[blob] then
    call('RPUSH', 'blob:' .. blob, ARGV[request.sources[blob]])
  else
    redis.call('RENAME', request.stage_prefix .. blob, PREFIX .. 'blob:' .. blob)
    call('PERSIST', 'blob:' .. blob)
  end
  local size, owner = size_and_owner(blob)
  add('stored', owner, size)
end

local function release(blob)
  if call('HINCRBY', 'references', blob, -1) > 0 then
    return
  end
  call('HDEL', 'references', blob)
  call('UNLINK', 'blob:' .. blob)
  local size, owner = size_and_owner(blob)
  add('stored', owner, -size)
end

-- `attachments` is a JSON list of {role, name, blob}, or nil.
local function each_blob(attachments, action)
  for _, attachment in ipairs(cjson.decode(attachments or '[]')) do
    action(attachment.blob)
  end
end

local function blob_of(attachments, role)
  for _, attachment in ipairs(cjson.decode(attachments or '[]')) do
    if attachment.role == role then
      return attachment.blob
    end
  end
end
