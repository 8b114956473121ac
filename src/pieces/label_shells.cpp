// Finds the shells that a break has left: the first step that `pieces.h` lists.
#include <algorithm>

#include "base/disjoint_sets.h"
#include "base/numbers.h"
#include "base/scratch.h"
#include "pieces/pieces.h"

namespace sunder::detail {
namespace {

class ShellLabeler {
public:
    void run(Remains& remains, std::span<const Shell> solid_shells, bool is_slice) {
        remains_ = &remains;
        is_slice_ = is_slice;
        solid_shells_ = solid_shells;
        join_points();
        find_sets();
        label_vertices();
        for (std::size_t shell = 0; shell < remains.origins.size(); ++shell) {
            Shell& made = remains.shells.push_back(solid_shells[remains.origins[shell]]);
            if (!remains.is_capped && rims_in(remains.shell_sides[shell]) != 0) made.leave_open();
        }
        if (is_slice_) list_triangle_runs();
    }

private:
    [[nodiscard]] bool is_cut(std::uint32_t origin) const {
        return remains_->is_cut.empty() || remains_->is_cut[origin];
    }
    /// A slice keeps every triangle of a shell that it does not cut, so those need not be read.
    [[nodiscard]] bool is_whole(std::uint32_t origin) const { return is_slice_ && !is_cut(origin); }

    /// Joins the points of each triangle, and marks the vertices that triangles use. Each shell that was not
    /// cut gets a set of its own, after those of the points.
    void join_points() {
        const Remains& remains = *remains_;
        sets_.reset(remains.point_count + remains.is_cut.size());
        is_used_.assign(remains.point_of.size(), 0);
        origin_runs_.clear();
        remains.for_each_triangle_run([&](std::uint32_t origin, std::uint32_t first, std::uint32_t end) {
            const KeyRun run = origin_runs_.push_back({origin, first, end});
            if (!is_whole(origin)) join_points_of(run);
        });
        for (const Remains::Tie tie : remains.ties) sets_.join(tie.first, tie.second);
    }

    void join_points_of(KeyRun run) {
        std::uint8_t* const is_used = is_used_.data();
        const std::uint32_t* const point_of = remains_->point_of.data();
        const std::uint32_t* corners = &remains_->mesh.indices[std::size_t{3} * run.first];
        const bool may_part = is_cut(run.key);
        for (std::uint32_t t = run.first; t < run.end; ++t, corners += 3) {
            const std::uint32_t first = corners[0], second = corners[1], third = corners[2];
            is_used[first] = is_used[second] = is_used[third] = 1;
            if (may_part) sets_.join(point_of[first], point_of[second], point_of[third]);
        }
    }

    /// Gives each vertex its set, or `no_index` if it is not used.
    void find_sets() {
        const Remains& remains = *remains_;
        shell_of_set_.assign(sets_.label(set_of_), no_index);
        vertex_sets_.resize_for_overwrite(is_used_.size());
        std::uint32_t* const sets = vertex_sets_.data();
        const std::uint32_t *const set_of = set_of_.data(), *const point_of = remains.point_of.data();
        const std::uint8_t* const is_used = is_used_.data();
        remains.for_each_vertex_run([&](std::uint32_t origin, std::size_t first, std::size_t end) {
            if (origin == no_index) return std::fill(sets + first, sets + end, no_index);
            if (is_cut(origin)) {
                for (std::size_t vertex = first; vertex < end; ++vertex)
                    sets[vertex] = set_of[point_of[vertex]] | (is_used[vertex] - 1U);
                return;
            }
            std::fill(sets + first, sets + end, set_of[remains.point_count + origin]);
            if (is_whole(origin)) return;
            for (std::size_t vertex = first; vertex < end; ++vertex) sets[vertex] |= is_used[vertex] - 1U;
        });
    }

    /// Adds a run of vertices to the shell of their set.
    std::uint32_t add_to_shell(std::uint32_t set, std::uint32_t first, std::uint32_t end) {
        Remains& remains = *remains_;
        std::uint32_t& shell = shell_of_set_[set];
        if (shell == no_index) {
            shell = count_of(remains.origins);
            remains.origins.push_back(remains.shell_of[first]);
            remains.shell_sides.push_back(0);
        }
        Sides sides = remains.shell_sides[shell];
        for (const Sides own : std::span(remains.sides).subspan(first, end - first)) sides |= own;
        remains.shell_sides[shell] = sides;
        // A cavity that the cut has opened is now a part of the shell around it.
        std::uint32_t& origin = remains.origins[shell];
        while (first < end && solid_shells_[origin].kind == ShellKind::cavity)
            origin = remains.shell_of[first++];
        return shell;
    }

    void label_vertices() {
        Remains& remains = *remains_;
        remains.origins.clear();
        remains.shell_sides.clear();
        remains.shells.clear();
        for_each_run(
            count_of(vertex_sets_), [sets = vertex_sets_.data()](std::size_t vertex) { return sets[vertex]; },
            [&](std::uint32_t set, std::uint32_t first, std::uint32_t end) {
                const std::uint32_t shell = set == no_index ? no_index : add_to_shell(set, first, end);
                std::fill(&remains.shell_of[first], &remains.shell_of[first] + (end - first), shell);
                if (is_slice_) remains.vertex_runs.push_back({shell, first, end});
            });
    }

    /// Splits the runs of the solid's shells into those of the new ones.
    void list_triangle_runs() {
        Remains& remains = *remains_;
        for (const KeyRun run : origin_runs_) {
            const auto shell_at = [labels = remains.shell_of.data(),
                                   corners = &remains.mesh.indices[std::size_t{3} * run.first]](
                                      std::size_t t) { return labels[corners[3 * t]]; };
            const auto list = [&](std::uint32_t shell, std::uint32_t first, std::uint32_t end) {
                remains.triangle_runs.push_back({shell, run.first + first, run.first + end});
            };
            if (is_cut(run.key)) {
                for_each_run(run.size(), shell_at, list);
            } else {
                list(shell_at(0), 0, run.size());
            }
        }
    }

    Remains* remains_ = nullptr;
    std::span<const Shell> solid_shells_;
    bool is_slice_ = false;
    DisjointSets sets_;
    Array<KeyRun> origin_runs_;  ///< Of triangles, by their shells in the solid.
    Array<std::uint8_t> is_used_;
    Array<std::uint32_t> set_of_, vertex_sets_, shell_of_set_;
};

}  // namespace

void label_shells(Remains& remains, std::span<const Shell> solid_shells, Workspace& workspace) {
    scratch_of<ShellLabeler>(workspace).run(remains, solid_shells, false);
}

void label_shells_of_slice(Remains& remains, std::span<const Shell> solid_shells, Workspace& workspace) {
    scratch_of<ShellLabeler>(workspace).run(remains, solid_shells, true);
}

}  // namespace sunder::detail
