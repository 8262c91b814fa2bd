#pragma once

#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include <hitchless/core/task.hpp>
#include <hitchless/loaders/asset_file.hpp>
#include <hitchless/loaders/detail/box.hpp>

namespace hitchless::detail {

using Boxed = Result<std::unique_ptr<Box>>;

/// A game's two stages, with their types erased.
class Loader {
public:
    virtual ~Loader() = default;

    /// Workers, several at once.
    virtual Boxed decode(AssetFile& file) const = 0;

    virtual bool has_main_stage() const noexcept = 0;

    /// Main thread. `decoded` and this loader outlive the task.
    virtual Task<Boxed> finish(Box& decoded) = 0;
};

template <class T>
Boxed boxed(Result<T>&& made) {
    if (!made) return fail(made.error());
    return std::unique_ptr<Box>(std::make_unique<BoxOf<T>>(std::move(*made)));
}

template <class Decode>
using Decoded = ValueOf<std::invoke_result_t<const Decode&, AssetFile&>>;

struct NoMainStage {};

template <class T, class Decode, class Finish>
class LoaderOf final : public Loader {
    using Staged = Decoded<Decode>;
    static constexpr bool two_stages = !std::is_same_v<Finish, NoMainStage>;

public:
    LoaderOf(Decode worker_stage, Finish main_stage)
        : decode_(std::move(worker_stage)), finish_(std::move(main_stage)) {}

    Boxed decode(AssetFile& file) const override { return boxed<Staged>(decode_(file)); }

    bool has_main_stage() const noexcept override { return two_stages; }

    Task<Boxed> finish(Box& decoded) override { return run_main_stage(decoded).unnamed(); }

private:
    Task<Boxed> run_main_stage([[maybe_unused]] Box& decoded) {
        if constexpr (two_stages) {
            using Argument = std::conditional_t<std::invocable<Finish&, Staged>, Staged&&, Staged&>;
            auto& staged = unbox<Staged>(decoded);
            if constexpr (MakesTask<Finish, Argument>) {
                auto task = finish_(static_cast<Argument>(staged));
                co_return boxed<T>(co_await task);
            } else {
                co_return boxed<T>(finish_(static_cast<Argument>(staged)));
            }
        } else {
            misuse("this loader has no main-thread stage");
        }
    }

    Decode decode_;
    Finish finish_;
};

/// Stands for an asset type without RTTI: each type has one, known by its address.
struct AssetType {
    Loader* (*own_loader)();  ///< Gives null for a type with no static `decode`.
};

template <class T>
struct DecodeItself {
    Result<T> operator()(AssetFile& file) const { return T::decode(file); }
};

/// Never destroyed, since a worker may still be using it while the program exits.
template <class T>
Loader* own_loader_of() {
    if constexpr (requires(AssetFile& file) {
                      requires std::is_same_v<ValueOf<decltype(T::decode(file))>, T>;
                  }) {
        static auto* const loader = new LoaderOf<T, DecodeItself<T>, NoMainStage>({}, {});
        return loader;
    } else {
        return nullptr;
    }
}

/// Not const, so that no linker folds two of them into one.
template <class T>
inline constinit AssetType asset_type{&own_loader_of<T>};

}  // namespace hitchless::detail
