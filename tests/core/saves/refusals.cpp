#include <hitchless/core/save_slots.hpp>

#ifdef COPIED_SAVE_DATA
void save(const hitchless::SaveSlots& saves, std::string& data) {
    saves.write("quick", data);
}
#endif
