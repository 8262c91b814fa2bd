#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "nakama/save_layout.hpp"
#include "nakama/session.hpp"

namespace hitchless::detail::nakama {

/// One account's saves, with the contracts of `Backend`. Main thread.
///
/// A part never changes, and belongs to an upload that can replace only one version. Versions never
/// come back, so once a slot has moved on, all parts but those of its manifest are dead for good.
class Saves {
public:
    Saves(Session& session, BufferAllocator& buffers) : session_(session), buffers_(buffers) {}

    Task<Result<std::string>> write(SaveUpload save);
    Task<Result<std::optional<RemoteSave>>> read(std::string slot);
    Task<Result<std::vector<RemoteSaveInfo>>> list();
    Task<Result<>> remove(std::string slot, std::string base);

private:
    static constexpr std::size_t max_lanes = 8;

    Task<Result<std::string>> write_small(Upload upload);
    Task<Result<std::string>> write_large(Upload upload);

    /// Points `upload` at the stored version, or gives the `conflict`.
    Task<Result<>> check_base(Upload& upload);

    Task<Result<>> send_part(const Upload& upload, std::size_t index);

    /// A part that is missing is `not_found`.
    Task<Result<>> fetch_part(const Transfer& transfer, std::size_t index);

    /// Moves the parts several at a time, until one fails.
    Task<Result<>> move_parts(std::vector<std::size_t> indices,
                              std::function<Task<Result<>>(std::size_t)> move);

    template <class Item>
    Task<Result<std::vector<Item>>> list_all(Call<Page<Item>> (*list_page)(const std::string&,
                                                                           const std::string&));

    /// Deletes dead parts, if there may be any. What it fails to delete is left for the next time.
    Task<> sweep_if_due();
    Task<Result<>> sweep();

    /// Remembers that a sweep is due when this version is replaced.
    void note(const RemoteSaveInfo& save);

    Session& session_;
    BufferAllocator& buffers_;

    /// The server gives a request 10 s, so on a thin line the parts must go fewer at a time.
    std::size_t lanes_ = max_lanes;

    bool sweep_due_ = true;  ///< An earlier run may have stopped anywhere.
    std::unordered_set<std::string> large_versions_;
};

}  // namespace hitchless::detail::nakama
