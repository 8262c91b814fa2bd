#pragma once

#include <array>
#include <memory>
#include <optional>

#include <curl/curl.h>

#include "http/driver.hpp"
#include "http/route.hpp"
#include "http/stream.hpp"

namespace hitchless::detail {

/// One request on the wire and its response: a libcurl easy handle. Network thread.
class HttpAttempt {
public:
    /// Called from inside libcurl.
    class Listener {
    public:
        enum class Next : std::uint8_t { go_on, pause, stop };

        /// Once, for the response that is not 1xx. It may not pause.
        virtual Next on_head(StreamHead head) = 0;
        virtual Next on_body(std::span<const std::byte> bytes) = 0;

    protected:
        ~Listener() = default;
    };

    /// `request` and `route` must outlive it.
    HttpAttempt(EasyHandle easy, const HttpOptions& options, HttpLane lane,
                const HttpRequest& request, const Route& route, Listener& listener);
    HttpAttempt(const HttpAttempt&) = delete;
    HttpAttempt& operator=(const HttpAttempt&) = delete;

    /// Null if libcurl could not make it, or lacks something that it needs.
    CURL* handle() const noexcept { return easy_.get(); }

    EasyHandle take_handle() noexcept { return std::move(easy_); }

    /// What it means that libcurl ended the transfer with `code`.
    Result<> outcome(CURLcode code) const;

    bool connected() const noexcept { return times_sent_ > 0; }
    std::uint16_t local_port() const noexcept { return local_port_; }  ///< Once it is connected.
    bool multiplexed() const noexcept { return multiplexed_; }

    /// When a byte last moved, or the attempt began.
    Duration last_activity;

private:
    struct Cleanup {
        void operator()(curl_slist* list) const noexcept { curl_slist_free_all(list); }
    };

    template <class Value>
    void set(CURLoption option, Value value) noexcept {
        complete_ &= curl_easy_setopt(handle(), option, value) == CURLE_OK;
    }

    void set_connection(const HttpOptions& options, HttpLane lane, const Url& url);
    void set_request(const HttpRequest& request, const Route& route, HttpLane lane);
    void set_callbacks(bool has_body);
    void add_header_line(const std::string& line);
    bool read_header_line(std::string_view line);
    bool finish_head();

    Listener& listener_;
    const bool may_send_twice_;
    const bool head_only_;
    bool complete_ = true;  ///< Every option was taken.
    bool multiplexed_ = false;
    bool head_done_ = false;
    std::uint16_t local_port_ = 0;
    int times_sent_ = 0;
    curl_off_t uploaded_ = 0;
    std::size_t head_bytes_ = 0;
    StreamHead head_;
    std::optional<HttpHeaders::Field> field_;  ///< The next line may continue it.
    std::array<char, CURL_ERROR_SIZE> detail_{};
    std::unique_ptr<curl_slist, Cleanup> header_lines_;
    EasyHandle easy_;
};

}  // namespace hitchless::detail
