#include "voxel/world.h"

#include "base/checks.h"
#include "base/numbers.h"
#include "base/parallel.h"

namespace sunder::detail::voxel {

Error Budget::refusal() const {
    return Error(ErrorCode::limit_exceeded,
                 "%s would exceed the terrain's memory budget of %u MiB: raise TerrainDef's "
                 "memory_budget_mib (--memory-budget on the command line) to allow it",
                 what_, pool_.budget_mib());
}

/// Checks again, leaving out the memory that only undo steps and the host's snapshots hold: neither may cause
/// a refusal. Measuring that takes a walk over the world, so it is put off until the quick check fails.
bool Budget::has_room_without_history(std::uint64_t more) {
    if (now_ != nullptr) {
        const std::uint64_t needed = now_->bytes_from(pool_, {}) + start_->bytes_from(pool_, *now_);
        history_bytes_ = bytes_before_ - std::min(needed, bytes_before_);
        now_ = start_ = nullptr;
    }
    return pool_.bytes() + more <= pool_.budget() + history_bytes_;
}

std::uint64_t least_bytes_of(const Chunk& chunk, const Chunk& before) {
    if (chunk.shares(before)) return 0;
    const auto layer_bytes = [](const auto& layer, const auto& old) {
        return layer.block && !layer.shares(old) ? sizeof(Block) : 0;
    };
    return sizeof(Chunk) + layer_bytes(chunk.density, before.density) +
           layer_bytes(chunk.entries, before.entries);
}

Settings::Settings() noexcept {
    for (int i = 0; i < 256; ++i) palette[i].material = static_cast<std::uint8_t>(i);
}

void Settings::set_materials(std::span<const TerrainMaterial> first) {
    std::copy(first.begin(), first.end(), materials);
    greatest_hardness = 0;
    for (const TerrainMaterial& material : materials)
        greatest_hardness = std::max(greatest_hardness, material.hardness);
}

void Settings::set_sharp(std::span<const std::uint8_t> sharp_materials) {
    std::fill_n(sharp, 256, false);
    for (const std::uint8_t material : sharp_materials) sharp[material] = true;
    has_sharp = !sharp_materials.empty();
}

Bounds3i Settings::voxels_in(const Bounds& box) const {
    return integers_in({to_samples(box.min), to_samples(box.max)});
}

Bounds3i integers_in(const Bounds& box) {
    constexpr float limit = limits::voxel_coordinate + 2 * chunk_side;
    const auto cut_off = [](float x) { return x > -limit ? (x < limit ? x : limit) : -limit; };
    Bounds3i integers;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const float low = cut_off(box.min[axis]);
        const float high = cut_off(box.max[axis]);
        const auto first = static_cast<int>(low);
        const auto last = static_cast<int>(high);
        integers.min[axis] = first + (static_cast<float>(first) < low ? 1 : 0);
        integers.max[axis] = last - (static_cast<float>(last) > high ? 1 : 0);
    }
    return integers;
}

const World& Access::world(const TerrainSnapshot& snapshot) noexcept {
    if (snapshot.world_ != nullptr) return *snapshot.world_;
    static const Settings defaults;
    static const World air = [] {
        World world;
        world.settings = {std::shared_ptr<void>(), &defaults};
        return world;
    }();
    return air;
}

TerrainSnapshot Access::snapshot(const Ref<World>& world) noexcept {
    TerrainSnapshot snapshot;
    snapshot.world_ = world.get();
    Ref<World>::hold(snapshot.world_);
    return snapshot;
}

TerrainState& Access::state(Terrain& terrain) {
    if (!terrain.state_) terrain.state_ = std::make_unique<TerrainState>();
    return *terrain.state_;
}

const World& Access::start(const Terrain& terrain) noexcept {
    return terrain.state_ ? world(terrain.state_->start) : world({});
}

Draft::Draft(Terrain& terrain)
    : terrain_(terrain),
      draft_(Ref<World>::copy(world_of(terrain.snapshot()), Access::state(terrain).pool)),
      pool(Access::state(terrain).pool),
      world(draft_.write(pool)) {}

Budget Draft::budget(const char* what) const {
    return {what, *pool, world_of(terrain_.snapshot()).grid, Access::start(terrain_).grid};
}

void Draft::commit(const Bounds3i& touched, bool joins_last_step) {
    TerrainState& state = Access::state(terrain_);
    const bool joins = joins_last_step && state.step_is_open;
    if (touched.empty()) {
        state.step_is_open = joins;
        return;
    }
    if (!joins) state.history.add(terrain_.snapshot());
    state.step_is_open = true;
    commit_unrecorded(touched);
    state.history.make_room(*pool);
}

void Draft::commit_unrecorded(const Bounds3i& touched) noexcept {
    world.trail[++world.serial % World::trail_length] = touched;
    const World& start = Access::start(terrain_);
    world.source = world.grid.shares(start.grid) ? start.source : nullptr;
    Access::now(terrain_) = Access::snapshot(draft_);
    if (const auto& body = Access::state(terrain_).body) body->show(terrain_.snapshot());
}

TerrainDef def_with_budget_of(const World& world) {
    return world.pool != nullptr ? TerrainDef{.memory_budget_mib = world.pool->budget_mib()} : TerrainDef{};
}

Result<void> check_output_size(const World& world, const char* what, std::uint64_t bytes) {
    const Pool empty(def_with_budget_of(world).memory_budget_mib);
    return Budget(what, empty).check(bytes);
}

Result<void> check_def(const TerrainDef& def) {
    SUNDER_TRY(check_within("the voxel size", def.voxel_size, 1e-6F, 1e6F));
    // Further out, floats could not tell apart the vertices of one voxel.
    const float reach = def.voxel_size * 2 * limits::voxel_coordinate;
    if (!is_finite(def.origin) ||
        !Bounds{{-reach, -reach, -reach}, {reach, reach, reach}}.contains(def.origin)) {
        return Error(
            ErrorCode::invalid_argument,
            "the origin must be finite and within %d voxels of zero: place the terrain with a transform",
            2 * limits::voxel_coordinate);
    }
    return {};
}

Result<void> check_palette(std::span<const PaletteEntry> palette) {
    if (palette.size() > 256) {
        return Error(ErrorCode::invalid_argument, "a palette has 256 entries, not %zu", palette.size());
    }
    for (std::size_t i = 0; i < palette.size(); ++i) {
        if (!is_finite(palette[i].color)) {
            return Error(ErrorCode::invalid_argument, "the colour of palette entry %zu is not finite", i);
        }
    }
    return {};
}

Result<void> check_materials(std::span<const TerrainMaterial> materials) {
    if (materials.size() > 256) {
        return Error(ErrorCode::invalid_argument, "there are 256 materials, not %zu", materials.size());
    }
    for (std::size_t i = 0; i < materials.size(); ++i) {
        if (!(materials[i].hardness >= 0)) {
            return Error(ErrorCode::invalid_argument,
                         "the hardness of material %zu is %g, but must be 0 or more", i,
                         static_cast<double>(materials[i].hardness));
        }
    }
    return {};
}

TerrainBuilder::TerrainBuilder(const TerrainDef& def, const char* what)
    : pool(new_shared<Pool>((def.memory_budget_mib > 0 ? def : TerrainDef{}).memory_budget_mib)),
      budget(what, *pool),
      def_(def) {
    settings.voxel_size = def.voxel_size;
    settings.origin = def.origin;
    settings.manifold = def.manifold;
}

Result<void> TerrainBuilder::fill(std::span<const Vec3i> keys, const void* context,
                                  Chunk (*make)(const void*, Vec3i)) {
    SUNDER_TRY(check_sample_of_chunks(budget, keys.size(), [&](std::uint64_t i) {
        return make(context, keys[static_cast<std::size_t>(i)]);
    }));
    Array<Chunk> chunks(keys.size());
    std::atomic<bool> overran = false;
    parallel_for(def_.executor, keys.size(), [&](std::size_t i, std::uint32_t /*worker*/) {
        if (overran) return;
        chunks[i] = make(context, keys[i]);
        if (pool->bytes() > pool->budget()) overran = true;
    });
    for (std::size_t i = 0; i < keys.size() && budget.has_room(); ++i) {
        if (chunks[i].is_open_air()) continue;
        extent.include(voxels_of(keys[i]));
        grid.write(keys[i], pool) = std::move(chunks[i]);
    }
    if (overran) return budget.refusal();
    return budget.check();
}

Terrain TerrainBuilder::finish(std::shared_ptr<const Settings> shared) {
    Terrain terrain;
    TerrainState& state = Access::state(terrain);
    state.pool = pool;
    state.history = History(def_.undo_steps);
    Draft draft(terrain);
    draft.world.grid = grid;
    draft.world.extent = extent;
    draft.world.settings = shared ? std::move(shared) : new_shared<Settings>(settings);
    draft.commit_unrecorded(all_voxels);
    draft.world.source = source;
    state.start = terrain.snapshot();
    return terrain;
}

}  // namespace sunder::detail::voxel
