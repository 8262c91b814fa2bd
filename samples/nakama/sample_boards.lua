-- Creates the samples' leaderboards. Put this file in the server's `runtime.path`.
-- It runs at each start of the server, and leaves a board that exists as it is.
local nk = require("nakama")

local function create_board(name, order, operator)
  local only_server_writes, reset_schedule, metadata, ranked = false, nil, {}, true
  nk.leaderboard_create(name, only_server_writes, order, operator, reset_schedule, metadata, ranked)
end

create_board("arcade", "desc", "best")
