#pragma once

#include <sstream>
#include <string>
#include <vector>

#include "support/asset_world.hpp"

namespace hitchless::test {

/// An asset whose file lists others: "+path" is a group, "#path" is included, and any other word is
/// a note. Paths are relative to the group's own file.
struct Group {
    std::string text;  ///< That of all its parts, in order.
    std::vector<Asset<Note>> notes;
    std::vector<Asset<Group>> groups;
};

inline Result<std::vector<std::string>> decode_group(AssetFile& file) {
    std::vector<std::string> parts;
    std::istringstream words{std::string(file.take_bytes().text())};
    for (std::string word; words >> word;) {
        const char mark = word[0] == '+' || word[0] == '#' ? word[0] : ' ';
        const Result<std::string> path = file.resolve(mark == ' ' ? word : word.substr(1));
        if (!path) return fail(path.error());
        if (mark != '#') {
            parts.push_back(mark + *path);
            continue;
        }
        const Result<Buffer> included = file.include(*path);
        if (!included) return fail(included.error());
        parts.push_back(mark + std::string(included->text()));
    }
    return parts;
}

/// Asks for one part at a time, so that each is discovered late.
inline Task<Result<Group>> finish_group(Assets& assets, const std::vector<std::string>& parts) {
    Group group;
    for (const std::string& part : parts) {
        const std::string rest = part.substr(1);
        if (part[0] == '#') {
            group.text += rest;
        } else if (part[0] == '+') {
            const Result<Asset<Group>> inner = co_await assets.load<Group>(rest);
            if (!inner) co_return fail(inner.error());
            group.text += group.groups.emplace_back(*inner)->text;
        } else {
            const Result<Asset<Note>> note = co_await assets.load<Note>(rest);
            if (!note) co_return fail(note.error());
            group.text += group.notes.emplace_back(*note)->text;
        }
    }
    co_return group;
}

inline void add_group_loader(Assets& assets) {
    assets.add_loader<Group>(decode_group, [&assets](const std::vector<std::string>& parts) {
        return finish_group(assets, parts);
    });
}

}  // namespace hitchless::test
