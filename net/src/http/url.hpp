#pragma once

#include <memory>
#include <string>

#include <curl/curl.h>

#include <hitchless/core/error.hpp>

namespace hitchless::detail {

/// An http or https URL, read by the parser that will also connect to it. Errors do not show it.
class Url {
public:
    static Result<Url> parse(const std::string& text);

    /// Where a redirect to `location` leads. Another origin is given no user name or password.
    Result<Url> follow(const std::string& location) const;

    /// "scheme://host:port", in one spelling.
    const std::string& origin() const noexcept { return origin_; }
    bool secure() const noexcept { return origin_.starts_with("https"); }

    std::string text() const { return part(CURLUPART_URL); }
    CURLU* handle() const noexcept { return handle_.get(); }

private:
    struct Cleanup {
        void operator()(CURLU* handle) const noexcept { curl_url_cleanup(handle); }
    };

    explicit Url(CURLU* handle) noexcept : handle_(handle) {}

    Result<> set(const std::string& text, unsigned flags);
    std::string part(CURLUPart which, unsigned flags = 0) const;

    std::unique_ptr<CURLU, Cleanup> handle_;
    std::string origin_;
};

}  // namespace hitchless::detail
