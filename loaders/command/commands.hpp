#pragma once

#include <cstdint>
#include <string>

/// Each subcommand is a function of its arguments; main.cpp alone knows the command line.
namespace hitchless::command {

enum class Exit : std::uint8_t {
    success = 0,
    failure = 1,    ///< The work was tried, and some of it failed.
    bad_usage = 2,  ///< The command line is wrong.
};

struct CheckArguments {
    std::string path;
    std::string trace;  ///< Empty for none.
    bool json = false;
    unsigned workers = 0;
};

Exit check(const CheckArguments& arguments);

struct PackArguments {
    std::string folder;
    std::string output;
    std::string codec = "lz4";
    bool no_cook = false;
    unsigned workers = 0;
};

Exit pack(const PackArguments& arguments);

struct ListArguments {
    std::string path;
    bool json = false;
};

Exit list(const ListArguments& arguments);

}  // namespace hitchless::command
