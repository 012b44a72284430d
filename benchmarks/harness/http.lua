-- For wrk: posts a body in which a marker stands for a serial number, and checks each reply.
local body, marker, serial, worker
failed = 0

function setup(thread)
  worker = thread
end

function init(arguments)
  body, marker, serial = arguments[1], arguments[2], tonumber(arguments[3])
end

function request()
  serial = serial + 1
  return wrk.format("POST", nil, nil, (body:gsub(marker, string.format("%d", serial))))
end

function response(status, _, reply)
  if status ~= 200 or not reply:find("rental_rate", 1, true) or reply:find('"isError":true', 1, true) then
    failed = failed + 1
  end
end

function done(summary, latency)
  print(string.format('{"rate": %f, "p99": %f, "failed": %d}', summary.requests / summary.duration * 1e6,
    latency:percentile(99) / 1000, worker:get("failed") + summary.errors.timeout))
end
