#!lua flags=allow-oom
-- Cancel an institution's jobs, and with `remove`, delete them too.
for _, id in ipairs(request.ids) do
  local job = read('job:' .. id)
  if job.institution == request.institution then
    (request.remove and remove or cancel)(job)
  end
end
return reply({})
