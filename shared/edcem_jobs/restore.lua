#!lua flags=allow-oom
-- Put the staged keys of a backup in place of the live ones.
-- ARGV: the live prefix, the staged prefix, then each staged key that expires, with its time.
local live, staged = ARGV[1], ARGV[2]

local expiries = {}
for i = 3, #ARGV, 2 do
  expiries[ARGV[i]] = ARGV[i + 1]
end

for _, key in ipairs(redis.call('KEYS', live .. '*')) do
  redis.call('UNLINK', key)
end
for _, key in ipairs(redis.call('KEYS', staged .. '*')) do
  local name = live .. string.sub(key, #staged + 1)
  redis.call('RENAME', key, name)
  if expiries[key] then
    redis.call('PEXPIREAT', name, expiries[key])
  else
    redis.call('PERSIST', name)
  end
end
