#pragma once

#include <random>
#include <vector>

#include "geometry.hpp"

namespace windward {

struct Spark {
    Vec2 at;
    Vec2 velocity;
    Color color;
    float radius;
    float lifetime;
    float age = 0;
};

/// Glowing particles. They are only for show, and so are not saved.
class Sparks {
public:
    /// Throws `count` sparks like `spark`, each at up to `speed` in any direction.
    void burst(int count, float speed, Spark spark) {
        std::uniform_real_distribution<float> part;
        for (int index = 0; index < count; ++index) {
            Spark& added = sparks_.emplace_back(spark);
            const float angle = turn * part(random_);
            added.velocity += polar(angle, speed * part(random_));
            added.lifetime *= 0.6F + 0.4F * part(random_);
        }
    }

    void advance(float seconds) {
        for (Spark& spark : sparks_) {
            spark.at += spark.velocity * seconds;
            spark.velocity = approach(spark.velocity, {}, 3, seconds);
            spark.age += seconds;
        }
        std::erase_if(sparks_, [](const Spark& spark) { return spark.age >= spark.lifetime; });
    }

    const std::vector<Spark>& all() const { return sparks_; }

private:
    std::vector<Spark> sparks_;
    std::minstd_rand random_;
};

}  // namespace windward
