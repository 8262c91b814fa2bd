#include "remote/remote_pack.hpp"

#include <algorithm>

#include "bytes/byte_reader.hpp"
#include "bytes/byte_writer.hpp"

namespace hitchless::detail::remote {
namespace {

/// Asked for beside the start, in the hope that it holds the index: about 3,000 files' worth.
constexpr std::size_t tail_size = std::size_t{256} << 10;

Failure no_such_pack() {
    return fail(ErrorCode::not_found, "the server has no such file");
}

/// What a mount needs to know of a pack before its index.
struct PackStart {
    static std::optional<PackStart> from(const Kept& kept) {
        ByteReader reader(kept.bytes.bytes());
        const auto size = reader.fixed<std::uint64_t>();
        if (reader.failed()) return std::nullopt;
        return PackStart{size, {reader.rest().begin(), reader.rest().end()}, kept.label.etag};
    }

    std::vector<std::byte> encode() const {
        std::vector<std::byte> encoded;
        ByteWriter writer(encoded);
        writer.fixed(size);
        writer.bytes(bytes);
        return encoded;
    }

    std::uint64_t size = 0;
    std::vector<std::byte> bytes;
    std::string etag;
    bool is_new = false;
    bool may_keep = false;
};

/// ETags differ between mirrors and may miss a change, so they decide nothing here: the reader's
/// checksums say whether a range belongs to this pack, and the ETag only says why not.
class PackInRanges final : public RangedFile {
public:
    PackInRanges(std::shared_ptr<Site> site, PackStart start, Future<Delivered> tail)
        : site_(std::move(site)), start_(std::move(start)), tail_(std::move(tail)) {}

    std::uint64_t size() const noexcept override { return start_.size; }
    std::span<const std::byte> start() const noexcept override { return start_.bytes; }

    Result<> read(const FileRange& range, BufferAllocator& allocator, Fetches& fetches,
                  const Reader& reader) override {
        const std::string key = site_->location.key_of_range(range.digest, range.size);
        const auto size = static_cast<std::size_t>(range.size);
        Result<> outcome = fail(ErrorCode::corrupt);
        const auto needs_another_copy = [&] {
            return !outcome && outcome.error().code() == ErrorCode::corrupt;
        };

        if (!fetches.has(site_.get(), key)) {
            const std::optional<Kept> kept = site_->cache.load(key, size, allocator);
            if (kept && kept->bytes.size() == size) outcome = reader(kept->bytes.bytes());
        }
        if (needs_another_copy() && range.is_index)
            outcome = read_from_tail(range, key, fetches, reader);
        if (needs_another_copy()) outcome = read_from_server(range, key, fetches, reader);
        if (outcome && range.is_index) remember(key);
        return outcome;
    }

private:
    /// Fails with `corrupt` if the tail is of no use.
    Result<> read_from_tail(const FileRange& range, const std::string& key, Fetches& fetches,
                            const Reader& reader) {
        const std::uint64_t from_end = start_.size - range.offset;
        if (from_end > tail_size) tail_ = {};
        if (!tail_.valid()) return fail(ErrorCode::corrupt);
        const Result<Arrival*> arrival =
            Site::read(fetches.get<Delivered>(this, "tail", [this] { return tail_; }));
        if (fetches.waiting()) return Fetches::later();
        tail_ = {};
        if (!arrival || (*arrival)->body.size() < from_end) return fail(ErrorCode::corrupt);
        const std::span<const std::byte> bytes = (*arrival)
                                                     ->body.bytes()
                                                     .last(static_cast<std::size_t>(from_end))
                                                     .first(static_cast<std::size_t>(range.size));
        return use(bytes, **arrival, key, reader);
    }

    Result<> read_from_server(const FileRange& range, const std::string& key, Fetches& fetches,
                              const Reader& reader) {
        const Result<Arrival*> arrival = site_->fetch(key, fetches, [&] {
            return Request{.url = site_->location.url_of(""),
                           .offset = range.offset,
                           .size = range.size,
                           .file_size = start_.size};
        });
        if (!arrival) return fail(arrival.error());
        Result<> used = use((*arrival)->body.bytes(), **arrival, key, reader);
        if (!used && used.error().code() == ErrorCode::corrupt && (*arrival)->etag != start_.etag) {
            return fail(pack_was_replaced());
        }
        return used;
    }

    /// Caches only what the reader has accepted.
    Result<> use(std::span<const std::byte> bytes, Arrival& arrival, const std::string& key,
                 const Reader& reader) {
        return reader(bytes).map([&] {
            if (std::exchange(arrival.is_new, false) && arrival.may_keep) {
                site_->cache.store(key, {}, bytes);
            }
        });
    }

    /// Only now, so that an update that breaks off leaves the old version to play offline.
    void remember(const std::string& index_key) {
        tail_ = {};
        DiskCache& cache = site_->cache;
        const std::string key = site_->location.key_of("");
        cache.favour(index_key);
        cache.favour(key);
        if (!start_.is_new) return;
        if (!start_.may_keep) return cache.drop(key);
        cache.store(key, {Label::Kind::pack_start, start_.etag}, start_.encode());
    }

    std::shared_ptr<Site> site_;
    const PackStart start_;
    Future<Delivered> tail_;  ///< Used only while the pack is being opened.
};

/// From a server that sends no ranges.
class PackInMemory final : public RangedFile {
public:
    PackInMemory(std::shared_ptr<Site> site, Site::Answer whole)
        : site_(std::move(site)), whole_(std::move(whole)) {}

    std::uint64_t size() const noexcept override { return bytes().size(); }
    std::span<const std::byte> start() const noexcept override {
        return bytes().first(std::min(bytes().size(), start_size));
    }

    Result<> read(const FileRange& range, BufferAllocator& /*allocator*/, Fetches& /*fetches*/,
                  const Reader& reader) override {
        Result<> outcome = reader(bytes().subspan(static_cast<std::size_t>(range.offset),
                                                  static_cast<std::size_t>(range.size)));
        if (outcome && range.is_index) site_->keep("", whole_);
        return outcome;
    }

private:
    std::span<const std::byte> bytes() const noexcept { return whole_.kept.bytes.bytes(); }

    std::shared_ptr<Site> site_;
    const Site::Answer whole_;
};

/// Always without a condition: the start costs no more than a 304, and identifies the pack.
Request request_for_start(Site& site, bool may_use_copy, const Fetches& fetches) {
    Request request{.url = site.location.url_of(""),
                    .part = "bytes=0-" + std::to_string(RangedFile::start_size - 1),
                    .has_copy = may_use_copy && site.cache.label(site.location.key_of("")),
                    .max_bytes = RangedFile::start_size,
                    .limit_name = "the range that was asked"};
    if (request.has_copy) return request;
    Request tail = request;
    tail.part = "bytes=-" + std::to_string(tail_size);
    tail.max_bytes = tail_size;
    request.companion = site.scheduler->order(std::move(tail), fetches).future;
    return request;
}

Result<std::shared_ptr<RangedFile>> open_whole(const std::shared_ptr<Site>& site,
                                               Site::Answer whole) {
    if (whole.kept.label.kind == Label::Kind::bytes) {
        return std::make_shared<PackInMemory>(site, std::move(whole));
    }
    site->keep("", whole);
    return no_such_pack();
}

}  // namespace

Result<std::shared_ptr<RangedFile>> open_pack(const std::shared_ptr<Site>& site,
                                              std::size_t max_whole_bytes, Fetches& fetches) {
    Result<Arrival*> fetched =
        site->fetch("start", fetches, [&] { return request_for_start(*site, true, fetches); });
    if (fetched && (*fetched)->kind == Arrival::Kind::use_copy) {
        const std::size_t max_bytes = std::max(max_whole_bytes, 2 * RangedFile::start_size);
        if (auto kept = site->cache.load(site->location.key_of(""), max_bytes, heap_allocator())) {
            if (kept->label.kind != Label::Kind::pack_start) {
                return open_whole(site, {std::move(*kept)});
            }
            if (std::optional<PackStart> start = PackStart::from(*kept)) {
                return std::make_shared<PackInRanges>(site, std::move(*start), Future<Delivered>());
            }
        }
        fetched = site->fetch("start again", fetches,
                              [&] { return request_for_start(*site, false, fetches); });
    }
    if (!fetched) return fail(fetched.error());

    Arrival& arrival = **fetched;
    Future<Delivered> tail = std::exchange(arrival.companion, {});
    if (arrival.kind == Arrival::Kind::missing) {
        return open_whole(site, {{{Label::Kind::missing}}, true, true});
    }
    if (arrival.kind == Arrival::Kind::no_ranges) {
        return site
            ->fetch_whole("", max_whole_bytes,
                          "RemoteOptions::max_whole_pack_bytes, as the server sends no ranges",
                          heap_allocator(), fetches)
            .and_then([&](Site::Answer&& whole) { return open_whole(site, std::move(whole)); });
    }
    const std::span<const std::byte> bytes = arrival.body.bytes();
    PackStart start{
        arrival.file_size, {bytes.begin(), bytes.end()}, arrival.etag, true, arrival.may_keep};
    return std::make_shared<PackInRanges>(site, std::move(start), std::move(tail));
}

}  // namespace hitchless::detail::remote
