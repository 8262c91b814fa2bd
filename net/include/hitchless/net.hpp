#pragma once

#include <hitchless/core.hpp>
#include <hitchless/net/account.hpp>
#include <hitchless/net/analytics.hpp>
#include <hitchless/net/analytics_endpoint.hpp>
#include <hitchless/net/backend.hpp>
#include <hitchless/net/cloud_saves.hpp>
#include <hitchless/net/delivery.hpp>
#include <hitchless/net/embedded.hpp>
#include <hitchless/net/http.hpp>
#include <hitchless/net/leaderboard.hpp>
#include <hitchless/net/nakama.hpp>
#include <hitchless/net/online.hpp>
#include <hitchless/net/remote.hpp>
#include <hitchless/net/scores.hpp>
