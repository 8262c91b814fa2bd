#pragma once

#include <hitchless/core/atomic_file.hpp>
#include <hitchless/core/buffer.hpp>
#include <hitchless/core/error.hpp>
#include <hitchless/core/files.hpp>
#include <hitchless/core/future.hpp>
#include <hitchless/core/promise.hpp>
#include <hitchless/core/runtime.hpp>
#include <hitchless/core/save_slots.hpp>
#include <hitchless/core/scope.hpp>
#include <hitchless/core/scripts.hpp>
#include <hitchless/core/source.hpp>
#include <hitchless/core/task.hpp>
#include <hitchless/core/task_handle.hpp>
#include <hitchless/core/waits.hpp>
