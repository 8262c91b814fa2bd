#include <cinttypes>
#include <cstdio>

#include <nlohmann/json.hpp>

#include <hitchless/loaders/pack.hpp>

#include "commands.hpp"
#include "output.hpp"

namespace hitchless::command {
namespace {

void print_as_json(const std::vector<ListedFile>& files) {
    nlohmann::ordered_json json;
    nlohmann::ordered_json& rows = json["files"] = nlohmann::ordered_json::array();
    for (const ListedFile& file : files) {
        nlohmann::ordered_json& row = rows.emplace_back();
        row["path"] = file.path;
        row["size"] = file.size;
        row["stored_size"] = file.stored_size;
        if (!file.cooked) continue;
        row["cooked"]["width"] = file.cooked->width;
        row["cooked"]["height"] = file.cooked->height;
    }
    print_json(json);
}

void print_as_text(const std::vector<ListedFile>& files) {
    const auto print_row = [](const ListedFile& file) {
        const std::string cooked = file.cooked ? std::to_string(file.cooked->width) + 'x' +
                                                     std::to_string(file.cooked->height)
                                               : "-";
        std::printf("%12" PRIu64 " %12" PRIu64 " %11s  %s\n", file.size, file.stored_size,
                    cooked.c_str(), printable(file.path).c_str());
    };
    std::printf("%12s %12s %11s  %s\n", "size", "stored", "cooked", "path");
    ListedFile total{.path = std::to_string(files.size()) + " in all"};
    for (const ListedFile& file : files) {
        print_row(file);
        total.size += file.size;
        total.stored_size += file.stored_size;
    }
    print_row(total);
}

}  // namespace

Exit list(const ListArguments& arguments) {
    const Result<std::vector<ListedFile>> files = list_contents(arguments.path);
    if (!files) return report(files.error());
    if (arguments.json) {
        print_as_json(*files);
    } else {
        print_as_text(*files);
    }
    return Exit::success;
}

}  // namespace hitchless::command
