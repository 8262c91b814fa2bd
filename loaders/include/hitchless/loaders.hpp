#pragma once

#include <hitchless/core.hpp>
#include <hitchless/loaders/asset.hpp>
#include <hitchless/loaders/asset_file.hpp>
#include <hitchless/loaders/assets.hpp>
#include <hitchless/loaders/batch.hpp>
#include <hitchless/loaders/bytes.hpp>
#include <hitchless/loaders/font.hpp>
#include <hitchless/loaders/image.hpp>
#include <hitchless/loaders/load.hpp>
#include <hitchless/loaders/memory_source.hpp>
#include <hitchless/loaders/music.hpp>
#include <hitchless/loaders/pack.hpp>
#include <hitchless/loaders/sound.hpp>
#include <hitchless/loaders/sources.hpp>
#include <hitchless/loaders/text.hpp>
#include <hitchless/loaders/texture_data.hpp>
