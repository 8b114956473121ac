#include "slice/bodies.h"

#include <algorithm>

#include "base/numbers.h"
#include "base/scratch.h"
#include "base/sort.h"
#include "slice/neighbors.h"
#include "slice/touches.h"

namespace sunder::detail::slice {
namespace {

class TouchJoiner {
public:
    void run(const SolidData& solid, const Division* division, DisjointSets& bodies) {
        solid_ = &solid;
        division_ = division;
        bodies_ = &bodies;
        sides_ = division != nullptr ? std::span<const Sides>(division->sides) : std::span<const Sides>();
        index_.build(solid);
        find_probes();
        origins_.clear();
        if (division != nullptr) {
            for (const Fragment& fragment : division->fragments) origins_.push_back(fragment.origin);
        }
        join_on_side(in_front);
        if (division != nullptr) join_on_side(behind);
    }

private:
    void find_probes() {
        probes_.assign(solid_->shell_kinds.size(), no_index);
        for (std::uint32_t vertex = 0; vertex < solid_->shells.size(); ++vertex) {
            if (solid_->shells[vertex] == no_index || (!sides_.empty() && (sides_[vertex] & on_plane) != 0))
                continue;
            probes_[solid_->shells[vertex]] = vertex;
        }
    }

    [[nodiscard]] bool reaches(std::uint32_t shell, Sides side) const {
        return division_ == nullptr ||
               ((division_->fragments[shell].surface | division_->fragments[shell].rims) & side) != 0;
    }

    void join_on_side(Sides side) {
        shells_.clear();
        for (std::uint32_t shell = 0; shell < probes_.size(); ++shell) {
            if (reaches(shell, side)) shells_.push_back(shell);
        }
        neighbors_.build(index_, shells_);
        list_triangles(side);
        touches_.join(*solid_, triangles_, solid_->touch_distance, origins_, *bodies_);
        find_leaders();
        holders_.assign(probes_.size(), no_index);
        for (const std::uint32_t leader : leaders_) join_to_holders(leader);
    }

    void join_if_held(std::uint32_t inner, std::uint32_t outer) {
        if (!may_join(*bodies_, origins_, inner, outer) ||
            !index_.surrounds(outer, solid_->mesh.positions[probes_[inner]]))
            return;
        bodies_->join(inner, outer);
        holders_[inner] = outer;
    }

    [[nodiscard]] bool touches_nothing(std::uint32_t shell) const {
        const bool is_on_one_side =
            division_ == nullptr || !reaches(shell, in_front) || !reaches(shell, behind);
        return is_on_one_side && probes_[shell] != no_index && touches_.touching_triangle(shell) == no_index;
    }

    /// In a deep nest, a ray spares testing every box around a shell. If the first shell that it meets
    /// touches nothing, that is either the holder or has the same one.
    void join_to_holders(std::uint32_t inner) {
        std::span<const std::uint32_t> around = neighbors_.boxes_around(inner, Neighbors::few);
        if (around.size() > Neighbors::few) {
            const std::uint32_t met = neighbors_.first_beyond(inner);
            if (met == no_index) return;
            if (touches_nothing(met)) {
                join_if_held(inner, met);
                if (holders_[inner] == no_index && holders_[met] != no_index)
                    join_if_held(inner, holders_[met]);
                return;
            }
            around = neighbors_.boxes_around(inner, no_index);
        }
        for (const std::uint32_t outer : around) join_if_held(inner, outer);
    }

    /// Shells that touch lie in the same others, so the one that reaches furthest in x can stand for all.
    /// Those that reach further come first.
    void find_leaders() {
        leaders_.assign(probes_.size(), no_index);
        for (const std::uint32_t shell : shells_) {
            if (probes_[shell] == no_index) continue;
            std::uint32_t& leader = leaders_[bodies_->root(shell)];
            if (leader == no_index || index_.box(shell).max.x > index_.box(leader).max.x) leader = shell;
        }
        leaders_.truncate(static_cast<std::size_t>(std::remove(leaders_.begin(), leaders_.end(), no_index) -
                                                   leaders_.begin()));
        sort(leaders_,
             [&](std::uint32_t a, std::uint32_t b) { return index_.box(a).max.x > index_.box(b).max.x; });
    }

    /// Those on one side that may touch another shell.
    void list_triangles(Sides side) {
        triangles_.clear();
        for (const std::uint32_t shell : shells_)
            neighbors_.list_near_triangles(shell, solid_->touch_distance, triangles_);
        if (sides_.empty()) return;
        const auto is_elsewhere = [&](std::size_t triangle) {
            const std::uint32_t* const corners = &solid_->mesh.indices[3 * triangle];
            return ((sides_[corners[0]] | sides_[corners[1]] | sides_[corners[2]]) & side) == 0;
        };
        triangles_.truncate(static_cast<std::size_t>(
            std::remove_if(triangles_.begin(), triangles_.end(), is_elsewhere) - triangles_.begin()));
    }

    const SolidData* solid_ = nullptr;
    const Division* division_ = nullptr;
    DisjointSets* bodies_ = nullptr;
    std::span<const Sides> sides_;
    ShellIndex index_;
    Array<std::uint32_t> probes_;  ///< For each shell, a vertex that is clear of the cut.
    Array<std::uint32_t> origins_;
    // Of one side:
    Array<std::uint32_t> shells_, triangles_, leaders_;
    Array<std::uint32_t> holders_;  ///< For each leader, a shell around it.
    Neighbors neighbors_;
    TouchFinder touches_;
};

struct BodyScratch {
    Array<std::uint32_t> probes;  ///< For each body that the cut did not reach, a vertex.
    Array<bool> reached;
    Array<std::uint32_t> vertices;
    BoxTree tree;
};

}  // namespace

void join_touching(const SolidData& solid, const Division* division, DisjointSets& bodies,
                   Workspace& workspace) {
    scratch_of<TouchJoiner>(workspace).run(solid, division, bodies);
}

void adopt_loose_bodies(const Division& division, DisjointSets& bodies, Workspace& workspace) {
    BodyScratch& scratch = scratch_of<BodyScratch>(workspace);
    const SolidData& whole = division.whole;
    const std::uint32_t count = count_of(division.fragments);
    scratch.reached.assign(count, false);
    for (std::uint32_t shell = 0; shell < count; ++shell) {
        if (division.fragments[shell].rims != 0 && !division.fragments[shell].is_dust)
            scratch.reached[bodies.root(shell)] = true;
    }
    scratch.vertices.clear();
    scratch.probes.assign(count, no_index);
    for (std::uint32_t vertex = 0; vertex < whole.shells.size(); ++vertex) {
        if (whole.shells[vertex] == no_index) continue;
        const std::uint32_t body = bodies.root(whole.shells[vertex]);
        if (scratch.reached[body]) {
            scratch.vertices.push_back(vertex);
        } else {
            scratch.probes[body] = vertex;
        }
    }

    const auto place_of_item = [&](std::uint32_t i) { return whole.mesh.positions[scratch.vertices[i]]; };
    bool indexed = false;
    for (std::uint32_t body = 0; body < count && !scratch.vertices.empty(); ++body) {
        if (scratch.probes[body] == no_index) continue;
        if (!std::exchange(indexed, true)) {
            scratch.tree.build(scratch.vertices.size(),
                               [&](std::uint32_t i) { return Bounds{place_of_item(i), place_of_item(i)}; });
        }
        const Vec3d probe = whole.mesh.positions[scratch.probes[body]].as<double>();
        const auto nearest = scratch.tree.nearest(
            probe, [&](std::uint32_t i) { return length_squared(place_of_item(i).as<double>() - probe); });
        bodies.join(body, whole.shells[scratch.vertices[nearest.item]]);
    }
}

}  // namespace sunder::detail::slice
