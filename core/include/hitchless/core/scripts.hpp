#pragma once

#include <hitchless/core/scripts/checkpoint.hpp>
#include <hitchless/core/scripts/machine.hpp>
#include <hitchless/core/scripts/next.hpp>
#include <hitchless/core/scripts/script.hpp>
#include <hitchless/core/scripts/states.hpp>
#include <hitchless/core/scripts/steps.hpp>
#include <hitchless/core/scripts/timeline.hpp>
