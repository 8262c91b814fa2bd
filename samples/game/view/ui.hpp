#pragma once

#include <optional>
#include <string>
#include <vector>

#include "geometry.hpp"

namespace windward {

struct Progress {
    std::string what;
    float part = 0;
};

struct Hint {
    const char* key;
    const char* action;
};

struct Menu {
    struct Row {
        std::string left;
        std::string right;
        bool marked = false;
    };

    std::string title;
    std::string subtitle;
    std::vector<Row> rows;
    std::vector<Hint> keys;
};

struct Speaker {
    const char* name;
    Color color;
};

struct Speech {
    Speaker speaker;
    std::string words;
};

/// What lies over the world. Tasks set it, and each frame draws it as it is.
struct Ui {
    /// Shows a line of text for a few seconds.
    void notify(std::string text) {
        notice = std::move(text);
        notice_seconds = 4;
    }

    float fade = 1;       ///< To black.
    float letterbox = 0;  ///< A cutscene's bars.
    std::optional<Progress> progress;
    std::optional<Menu> menu;
    std::optional<Speech> speech;
    std::string notice;
    float notice_seconds = 0;
    bool overlay = true;
};

}  // namespace windward
