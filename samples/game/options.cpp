#include "options.hpp"

#include <map>
#include <string_view>

namespace windward {

const char* const usage = R"(usage: windward [OPTIONS]
  --autoplay         play itself and check the outcome, as it does when there is no display
  --quick            the same in seconds: coarse art, no window, nothing left behind
  --screenshot FILE  where autoplay writes its picture (windward.png)
  --software         draw with SDL's software renderer
  --trace FILE       write a trace that Perfetto opens
  --nakama URL       keep scores and saves on a Nakama server, not in the embedded back end
  --account SECRET   sign in with this, to share saves between machines
  --name NAME        a new account's name on the leaderboard
  --home FOLDER      for saves and scores (the user's data folder)
  --cache FOLDER     for generated art and sound (cache, in the build folder)
)";

std::optional<Options> parse_options(std::span<char*> arguments) {
    Options options;
    std::string home;
    std::string cache = WINDWARD_CACHE;
    const std::map<std::string_view, bool*> switches{{"--autoplay", &options.autoplay},
                                                     {"--quick", &options.quick},
                                                     {"--software", &options.software}};
    const std::map<std::string_view, std::string*> values{{"--screenshot", &options.screenshot},
                                                          {"--trace", &options.trace},
                                                          {"--nakama", &options.nakama},
                                                          {"--account", &options.account},
                                                          {"--name", &options.name},
                                                          {"--home", &home},
                                                          {"--cache", &cache}};

    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const std::string_view argument = arguments[index];
        if (switches.contains(argument)) {
            *switches.at(argument) = true;
        } else if (values.contains(argument) && ++index < arguments.size()) {
            *values.at(argument) = arguments[index];
        } else {
            return std::nullopt;
        }
    }
    options.home = home;
    options.cache = cache;
    return options;
}

}  // namespace windward
