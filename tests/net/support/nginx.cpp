#include "net/support/nginx.hpp"

#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <system_error>

#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utime.h>

#include "support/folders.hpp"

namespace hitchless::test {
namespace {

constexpr std::string_view nginx_prologue = R"(
daemon off;
worker_processes 1;
pid nginx.pid;
error_log error.log;
events { worker_connections 4096; }
http {
    types { text/plain txt; application/json json; }
    default_type application/octet-stream;
    log_format fields escape=none '$request_method\t$request_uri\t$server_protocol\t$status\t'
        '$body_bytes_sent\t$connection\t$http_range\t$http_if_range\t$http_if_none_match';
    access_log access.log fields;
    client_body_temp_path spool;
    proxy_temp_path spool;
    fastcgi_temp_path spool;
    scgi_temp_path spool;
    uwsgi_temp_path spool;
    log_not_found off;
    sendfile on;
    gzip on;
    gzip_types text/plain application/json;
    ssl_protocols TLSv1.2 TLSv1.3;
    ssl_certificate ")" HITCHLESS_CERTIFICATES R"(/server.pem";
    ssl_certificate_key ")" HITCHLESS_CERTIFICATES R"(/server.key";
    root root;
    server {
        location = /.ready { access_log off; return 204; }
)";

/// A TCP socket on 127.0.0.1.
class NginxSocket {
public:
    NginxSocket() = default;
    NginxSocket(const NginxSocket&) = delete;
    NginxSocket& operator=(const NginxSocket&) = delete;
    ~NginxSocket() { close(descriptor); }

    std::uint16_t listen_on_free_port() {
        socklen_t size = sizeof address_;
        if (bind(descriptor, address(), size) != 0 || listen(descriptor, 4096) != 0 ||
            getsockname(descriptor, address(), &size) != 0 ||
            fcntl(descriptor, F_SETFL, O_NONBLOCK) != 0) {
            throw std::system_error(errno, std::generic_category(), "no port for nginx");
        }
        return ntohs(address_.sin_port);
    }

    bool connect_to(std::uint16_t port) {
        address_.sin_port = htons(port);
        return connect(descriptor, address(), sizeof address_) == 0;
    }

    const int descriptor = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);

private:
    sockaddr* address() { return reinterpret_cast<sockaddr*>(&address_); }

    sockaddr_in address_{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
};

Nginx::Request parse_log_line(const std::string& line) {
    std::istringstream fields(line);
    const auto next = [&] {
        std::string field;
        std::getline(fields, field, '\t');
        return field;
    };
    return {next(), next(), next(), std::stoi(next()), std::stoull(next()), std::stoull(next()),
            next(), next(), next()};
}

}  // namespace

Nginx::Nginx(std::string_view config)
    : folder_(std::filesystem::temp_directory_path() / "hitchless-nginx-XXXXXX") {
    if (mkdtemp(folder_.data()) == nullptr) {
        throw std::system_error(errno, std::generic_category(), folder_);
    }
    // Started by root, nginx serves as the user nobody.
    chmod(folder_.c_str(), 0755);
    std::filesystem::create_directory(root());
    start(config);
    if (answers()) return;
    const std::string said = contents_of(folder_ + "/error.log");
    stop();
    throw std::runtime_error(HITCHLESS_NGINX " did not start: " + said);
}

Nginx::~Nginx() {
    stop();
}

/// nginx takes over the listening sockets that its NGINX variable names, so no other process can
/// get a port in between.
void Nginx::start(std::string_view config) {
    NginxSocket listeners[3];
    constexpr const char* kinds[3] = {"", " ssl", " ssl http2"};
    std::string inherited = "NGINX=";
    std::ofstream file(folder_ + "/nginx.conf");
    file << nginx_prologue;
    for (std::size_t index = 0; index < std::size(listeners); ++index) {
        ports_[index] = listeners[index].listen_on_free_port();
        inherited += std::to_string(listeners[index].descriptor) + ';';
        file << "listen 127.0.0.1:" << ports_[index] << kinds[index] << " backlog=4096;\n";
    }
    file << config << "\n}}\n" << std::flush;

    const char* const environment[] = {inherited.c_str(), nullptr};
    const pid_t parent = getpid();
    process_ = fork();
    if (process_ < 0) throw std::system_error(errno, std::generic_category(), "fork");
    if (process_ > 0) return;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent) _exit(1);
    // Holding another server's sockets would keep them open after that server closes them.
    close_range(3, ~0U, CLOSE_RANGE_CLOEXEC);
    for (const NginxSocket& listener : listeners) fcntl(listener.descriptor, F_SETFD, 0);
    execle(HITCHLESS_NGINX, "nginx", "-p", folder_.c_str(), "-c", "nginx.conf", "-e", "error.log",
           nullptr, environment);
    _exit(1);
}

void Nginx::stop() noexcept {
    // SIGKILL would leave its worker behind.
    kill(process_, SIGTERM);
    waitpid(process_, nullptr, 0);
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

bool Nginx::answers() const {
    constexpr std::string_view request = "GET /.ready HTTP/1.0\r\n\r\n";
    NginxSocket client;
    char first = 0;
    return client.connect_to(port()) &&
           send(client.descriptor, request.data(), request.size(), MSG_NOSIGNAL) > 0 &&
           recv(client.descriptor, &first, 1, 0) == 1;
}

std::string Nginx::url(std::string_view path, Protocol protocol) const {
    std::string url = protocol == Protocol::plain ? "http" : "https";
    return url.append("://127.0.0.1:").append(std::to_string(port(protocol))).append(path);
}

std::uint16_t Nginx::port(Protocol protocol) const {
    return ports_[static_cast<std::size_t>(protocol)];
}

std::string Nginx::ca_file() {
    return HITCHLESS_CERTIFICATES "/ca.pem";
}

std::string Nginx::write(std::string_view name, std::string_view contents) {
    const std::filesystem::path path = std::filesystem::path(root()) / name;
    const std::string staged = folder_ + "/staged";
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(staged, std::ios::binary) << contents;
    const std::time_t stamp = 1'600'000'000 + ++writes_;
    const utimbuf times{stamp, stamp};
    utime(staged.c_str(), &times);
    std::filesystem::rename(staged, path);
    return path;
}

std::vector<Nginx::Request> Nginx::requests() const {
    // It has one worker, and logs a request just after the last byte: before it answers another.
    if (!answers()) throw std::runtime_error("nginx has died");
    std::vector<Request> requests;
    std::ifstream log(folder_ + "/access.log");
    for (std::string line; std::getline(log, line) && !log.eof();) {
        requests.push_back(parse_log_line(line));
    }
    return requests;
}

}  // namespace hitchless::test
