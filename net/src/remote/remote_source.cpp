#include <hitchless/net/remote.hpp>

#include "http/url.hpp"
#include "remote/remote_pack.hpp"

namespace hitchless {
namespace detail::remote {
namespace {

class RemoteSource final : public Source {
public:
    RemoteSource(const Http& http, const std::string& url, const RemoteOptions& options)
        : site_(std::make_shared<Site>(http, url, options)),
          max_whole_pack_bytes_(options.max_whole_pack_bytes) {}

    std::string name() const override { return site_->location.name(); }

    Result<std::shared_ptr<RangedFile>> open_or_fetch(Fetches& fetches) override {
        const Result<Url> url = Url::parse(site_->location.url_of(""));
        if (!url) return fail(url.error());
        if (site_->location.is_folder()) return nullptr;
        return open_pack(site_, max_whole_pack_bytes_, fetches);
    }

    Result<StoredFile> read_or_fetch(const std::string& path, std::size_t max_bytes,
                                     BufferAllocator& allocator, Fetches& fetches) override {
        if (!site_->location.is_folder()) {
            return fail(ErrorCode::unsupported, name() + ": only Assets can read a remote pack");
        }
        Result<Site::Answer> answer = site_->fetch_whole(
            path, max_bytes, "AssetsOptions::max_file_bytes", allocator, fetches);
        if (!answer) return fail(answer.error());
        site_->keep(path, *answer);
        if (answer->kept.label.kind == Label::Kind::missing) return fail(ErrorCode::not_found);
        return StoredFile{std::move(answer->kept.bytes)};
    }

    Result<StoredFile> read(const std::string& /*path*/, std::size_t /*max_bytes*/,
                            BufferAllocator& /*allocator*/) override {
        return fail(ErrorCode::unsupported,
                    name() +
                        ": a remote source never blocks, so a source that wraps it must "
                        "override and call read_or_fetch");
    }

    Result<std::vector<std::string>> list() override {
        return fail(ErrorCode::unsupported,
                    name() +
                        ": a server does not list loose files; publish a pack, or a file "
                        "that names them");
    }

private:
    std::shared_ptr<Site> site_;
    std::size_t max_whole_pack_bytes_;
};

}  // namespace
}  // namespace detail::remote

std::shared_ptr<Source> remote_source(const Http& http, const std::string& url,
                                      const RemoteOptions& options) {
    return std::make_shared<detail::remote::RemoteSource>(http, url, options);
}

}  // namespace hitchless
