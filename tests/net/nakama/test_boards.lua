-- Lets the tests make boards of their own. For a test server only: any player can call it.
local nk = require("nakama")

nk.register_rpc(function(_, payload)
  local board = nk.json_decode(payload)
  nk.leaderboard_create(board.name, false, board.order, board.operator, nil, {}, true)
  return "{}"
end, "hitchless_create_board")
