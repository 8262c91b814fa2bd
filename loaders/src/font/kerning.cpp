#include "font/kerning.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "font/pair_table.hpp"

namespace hitchless::detail::font {
namespace {

constexpr std::size_t tagged_record_size = 6;

/// Finds the kerning in a `GPOS` table. Offsets may lead to one place many times, so it counts its
/// steps, and fails once they are out of all proportion to the table.
class GposWalk {
public:
    explicit GposWalk(Table gpos)
        : gpos_(gpos),
          steps_left_(4 * gpos.bytes().size() + 65'536),
          seen_(gpos.follow(8).u16(0)) {}

    /// The default language of each script, with Latin first.
    std::vector<Table> languages() {
        const Table scripts = list(4, tagged_record_size);
        std::vector<Table> found;
        for (std::size_t index = 0; index < scripts.u16(0); ++index) {
            const std::size_t record = 2 + index * tagged_record_size;
            const Table script = scripts.follow(record + 4);
            // Without a default language, the first will do.
            if (script.u16(0) == 0 && script.u16(2) == 0) continue;
            found.push_back(script.follow(script.u16(0) != 0 ? 0 : 8));
            if (scripts.tag(record) == "latn") std::swap(found.front(), found.back());
        }
        return found;
    }

    /// The pair subtables of each kerning lookup that no earlier language had.
    std::vector<std::vector<Table>> lookups_of(Table language) {
        const Table features = list(6, tagged_record_size);
        std::vector<std::vector<Table>> found;
        for (std::size_t index = 0, count = counted(language, 4); index < count; ++index) {
            const std::size_t number = language.u16(6 + 2 * index);
            const std::size_t record = 2 + number * tagged_record_size;
            if (number >= features.u16(0) || features.tag(record) != "kern") continue;
            const Table feature = features.follow(record + 4);
            for (std::size_t entry = 0, entries = counted(feature, 2); entry < entries; ++entry) {
                const std::size_t lookup = feature.u16(4 + 2 * entry);
                if (lookup >= seen_.size() || seen_[lookup]) continue;
                seen_[lookup] = true;
                found.push_back(subtables_of(list(8, 2).follow(2 + 2 * lookup)));
            }
        }
        return found;
    }

    bool failed() const { return failed_; }

private:
    std::vector<Table> subtables_of(Table lookup) {
        constexpr std::size_t pair_type = 2;
        constexpr std::size_t extension_type = 9;
        const bool extended = lookup.u16(0) == extension_type;
        std::vector<Table> found;
        for (std::size_t index = 0, count = counted(lookup, 4); index < count; ++index) {
            Table subtable = lookup.follow(6 + 2 * index);
            if ((extended ? subtable.u16(2) : lookup.u16(0)) != pair_type) continue;
            if (extended) subtable = subtable.from(subtable.u32(4));
            if (!spend(pair_set_count(subtable)) || !require(is_sound_pair_table(subtable))) break;
            found.push_back(subtable);
        }
        return found;
    }

    /// One of the header's three lists.
    Table list(std::size_t offset, std::size_t record_size) {
        if (gpos_.u16(offset) == 0) return {};
        const Table table = gpos_.follow(offset);
        return require(table.holds_array(0, record_size)) ? table : Table();
    }

    /// The length of the array of 16-bit numbers at `offset`, or 0 once anything has failed.
    std::size_t counted(Table table, std::size_t offset) {
        const std::size_t count = table.u16(offset);
        return require(table.holds_array(offset, 2)) && spend(count) ? count : 0;
    }

    bool spend(std::size_t steps) {
        if (require(steps <= steps_left_)) steps_left_ -= steps;
        return !failed_;
    }

    bool require(bool holds) {
        failed_ = failed_ || !holds;
        return !failed_;
    }

    Table gpos_;
    std::size_t steps_left_;
    std::vector<bool> seen_;
    bool failed_ = false;
};

}  // namespace

Result<Kerning> Kerning::read(KerningTables tables, BufferAllocator& allocator) {
    Kerning kerning;
    if (const Bytes gpos = tables.gpos.bytes(); !gpos.empty()) {
        Result<Buffer> copy = allocator.allocate(gpos.size());
        if (!copy) return fail(copy.error());
        kerning.gpos_ = std::move(*copy);
        std::memcpy(kerning.gpos_.data(), gpos.data(), gpos.size());
        const Table kept({image::bytes_of(kerning.gpos_), gpos.size()});
        if (Result<> read = kerning.read_gpos(kept); !read) return fail(read.error());
    }
    if (kerning.scripts_.empty()) {
        kerning.gpos_ = Buffer();
        if (Result<> read = kerning.read_kern(tables.kern); !read) return fail(read.error());
    }
    return kerning;
}

Result<> Kerning::read_gpos(Table gpos) {
    GposWalk walk(gpos);
    for (const Table language : walk.languages()) {
        Script script = walk.lookups_of(language);
        std::erase_if(script, [](const Lookup& lookup) { return lookup.empty(); });
        if (!script.empty()) scripts_.push_back(std::move(script));
    }
    if (walk.failed()) return corrupt("the 'GPOS' table is damaged");
    return {};
}

Result<> Kerning::read_kern(Table kern) {
    constexpr std::size_t pair_size = 6;
    const bool apple = kern.u16(0) == 1;
    Table subtable = kern.from(apple ? 8 : 4);
    for (std::size_t left = apple ? kern.u32(4) : kern.u16(2); left > 0; --left) {
        const std::size_t header_size = apple ? 8 : 6;
        if (!subtable.holds(0, header_size)) break;
        std::size_t size = apple ? subtable.u32(0) : subtable.u16(2);
        // Format 0, horizontal, and neither a minimum nor across the line.
        if (apple ? subtable.u16(4) == 0 : (subtable.u16(4) & 0xff07) == 1) {
            // The size wraps around in large tables, so the count of pairs decides.
            size = header_size + 8 + subtable.u16(header_size) * pair_size;
            if (!subtable.holds(0, size)) return corrupt("the 'kern' table is damaged");
            for (std::size_t pair = header_size + 8; pair < size; pair += pair_size) {
                pairs_.push_back({subtable.u32(pair), subtable.i16(pair + 4)});
            }
        }
        subtable = subtable.from(std::max(size, header_size));
    }
    std::ranges::sort(pairs_, {}, &Pair::glyphs);
    return {};
}

int Kerning::between(GlyphId left, GlyphId right) const noexcept {
    std::int64_t sum = 0;
    const std::uint32_t glyphs = std::uint32_t{left} << 16 | right;
    for (auto pair = std::ranges::lower_bound(pairs_, glyphs, {}, &Pair::glyphs);
         pair != pairs_.end() && pair->glyphs == glyphs; ++pair) {
        sum += pair->value;
    }
    for (const Script& script : scripts_) {
        for (const Lookup& lookup : script) {
            for (const Table subtable : lookup) {
                const std::optional<int> adjustment = pair_adjustment(subtable, left, right);
                sum += adjustment.value_or(0);
                if (adjustment) break;
            }
        }
        if (sum != 0) break;
    }
    return static_cast<int>(sum);
}

std::size_t Kerning::memory_size() const noexcept {
    return gpos_.memory_size() + pairs_.capacity() * sizeof(Pair);
}

}  // namespace hitchless::detail::font
