#pragma once

#include <hitchless/core.hpp>
#include <hitchless/net/account.hpp>
#include <hitchless/net/backend.hpp>
#include <hitchless/net/embedded.hpp>
#include <hitchless/net/http.hpp>
#include <hitchless/net/scores.hpp>
