// Prints a hash for each act of the script, and fails unless every SIMD path and thread count gives the
// same. `./dev test --all` compares the output between compilers, processors and systems.
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

#include "base/simd.h"
#include "script.h"

namespace sunder::same_bits {
namespace {

using detail::SimdPath;

struct Act {
    const char* name;
    void (*play)(Run&);
};

constexpr Act acts[] = {
    {"meshes", meshes},
    {"cuts", cuts},
    {"stamps", stamps},
    {"flat_shatter", flat_shatter},
    {"board", board},
    {"ground", ground},
    {"slices", slices},
    {"skinned_slices", skinned_slices},
    {"limbs", limbs},
    {"solid_shatter", solid_shatter},
    {"colliders", colliders},
    {"shatter_patterns", shatter_patterns},
    {"carves", carves},
    {"hits", hits},
    {"skinned_hits", skinned_hits},
    {"projectiles", projectiles},
    {"characters", characters},
    {"burials", burials},
    {"dents", dents},
    {"terrain_sources", terrain_sources},
    {"terrain_edits", terrain_edits},
    {"terrain_meshes", terrain_meshes},
    {"terrain_hits", terrain_hits},
    {"debris", debris},
    {"rubble", rubble},
    {"saves", saves},
    {"terrain_building", terrain_building},
    {"structures", structures},
};

constexpr const char* path_names[] = {"scalar", "simd128", "avx2"};

const char* current_act = "";

class FiveThreads final : public Executor {
public:
    [[nodiscard]] std::uint32_t thread_count() const override { return 5; }

    void run(std::uint32_t count, Job job) override {
#if defined(__wasm__)  // It has no threads, so the calls only change their order.
        while (count > 0) job(--count);
#else
        std::vector<std::thread> threads;
        while (count > 0) threads.emplace_back(job, --count);
        for (std::thread& thread : threads) thread.join();
#endif
    }
};

std::uint64_t play(const Act& act, SimdPath path, Executor* executor) {
    current_act = act.name;
    detail::simd_path = path;
    Run run;
    run.executor = executor;
    act.play(run);
    return run.hash();
}

/// Prints the act's hash on the widest path, and returns whether the other ways agree with it.
bool check(const Act& act, SimdPath widest) {
    const std::uint64_t hash = play(act, widest, nullptr);
    std::printf("%-16s %016" PRIx64 "\n", act.name, hash);
    bool same = true;
    for (int path = 0; path < static_cast<int>(widest); ++path) {
        if (play(act, static_cast<SimdPath>(path), nullptr) == hash) continue;
        std::fprintf(stderr, "%s: the %s path gives other bits\n", act.name, path_names[path]);
        same = false;
    }
    FiveThreads threads;
    if (play(act, widest, &threads) != hash) {
        std::fprintf(stderr, "%s: five threads give other bits than one\n", act.name);
        same = false;
    }
    return same;
}

}  // namespace

void expect(bool condition, const char* what) {
    if (condition) return;
    std::fprintf(stderr, "%s: the script went wrong: %s\n", current_act, what);
    std::exit(EXIT_FAILURE);
}

}  // namespace sunder::same_bits

int main() {
    using namespace sunder::same_bits;
    const SimdPath widest = sunder::detail::best_simd_path();
    std::printf("widest path: %s\n", path_names[static_cast<int>(widest)]);
    bool same = true;
    for (const Act& act : acts) same = check(act, widest) && same;
    return same ? EXIT_SUCCESS : EXIT_FAILURE;
}
