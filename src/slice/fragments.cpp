// Finds the shells that a cut has left, and what became of each old one.
#include <tuple>

#include "base/numbers.h"
#include "base/scratch.h"
#include "slice/divide.h"

namespace sunder::detail::slice {
namespace {

class FragmentLabeler {
public:
    void run(Division& division) {
        out_ = &division;
        origins_ = division.whole.shells;
        origin_kinds_ = division.whole.shell_kinds;
        join_points();
        label_vertices();
        describe_fragments();
    }

private:
    void join_points() {
        SolidData& whole = out_->whole;
        sets_.reset(whole.point_count);
        whole.shells.assign(whole.points.size(), no_index);
        const std::uint32_t* const points = whole.points.data();
        std::uint32_t* const shells = whole.shells.data();
        const std::uint32_t* const end = whole.mesh.indices.end();
        for (const std::uint32_t* corners = whole.mesh.indices.begin(); corners != end; corners += 3) {
            const std::uint32_t a = sets_.root(points[corners[0]]);
            const std::uint32_t b = sets_.root(points[corners[1]]);
            const std::uint32_t c = sets_.root(points[corners[2]]);
            if (a != b) sets_.join(a, b);
            if (c != a && c != b) sets_.join(a, c);
            shells[corners[0]] = shells[corners[1]] = shells[corners[2]] = 0;
        }
        for (const Division::Tie tie : out_->ties) sets_.join(tie.hole, tie.outline);
    }

    std::uint32_t add_to_fragment(std::uint32_t set, std::uint32_t origin, Sides sides) {
        if (fragment_of_set_[set] == no_index) {
            fragment_of_set_[set] = count_of(out_->fragments);
            out_->fragments.push_back({origin});
        }
        Fragment& fragment = out_->fragments[fragment_of_set_[set]];
        ((sides & on_plane) != 0 ? fragment.rims : fragment.surface) |=
            static_cast<Sides>(sides & both_sides);
        // A cavity that the cut has opened is now a part of the shell around it.
        if (origin_kinds_[fragment.origin] == ShellKind::cavity) fragment.origin = origin;
        return fragment_of_set_[set];
    }

    void label_vertices() {
        SolidData& whole = out_->whole;
        fragment_of_set_.assign(sets_.label(set_of_point_), no_index);
        out_->fragments.clear();
        // Runs of vertices mostly agree in all that matters here, and only the first of a run is looked at.
        std::tuple<std::uint32_t, std::uint32_t, Sides> last{no_index, 0, 0};
        std::uint32_t fragment = 0;
        for (std::size_t vertex = 0, count = whole.shells.size(); vertex < count; ++vertex) {
            if (whole.shells[vertex] == no_index) continue;
            const std::uint32_t set = set_of_point_[whole.points[vertex]];
            if (const std::tuple now(set, origins_[vertex], out_->sides[vertex]); now != last) {
                fragment = add_to_fragment(set, origins_[vertex], out_->sides[vertex]);
                last = now;
            }
            whole.shells[vertex] = fragment;
        }
    }

    /// False for a flat shell that lies in the plane as a whole.
    bool leaves_plane(std::uint32_t origin) {
        if (off_plane_.empty()) {
            off_plane_.assign(origin_kinds_.size(), false);
            for (std::size_t vertex = 0; vertex < origins_.size(); ++vertex) {
                if (origins_[vertex] != no_index && (out_->sides[vertex] & on_plane) == 0)
                    off_plane_[origins_[vertex]] = true;
            }
        }
        return off_plane_[origin];
    }

    void describe_fragments() {
        off_plane_.clear();
        out_->whole.shell_kinds.clear();
        for (Fragment& fragment : out_->fragments) {
            const bool left_open = !out_->is_capped && fragment.rims != 0;
            const ShellKind kind = left_open ? ShellKind::sheet : origin_kinds_[fragment.origin];
            out_->whole.shell_kinds.push_back(kind);
            fragment.is_dust =
                fragment.surface == 0 && kind != ShellKind::sheet && leaves_plane(fragment.origin);
        }
    }

    Division* out_ = nullptr;
    Array<std::uint32_t> origins_;  ///< For each vertex, its shell before the cut.
    Array<ShellKind> origin_kinds_;
    DisjointSets sets_;
    Array<std::uint32_t> set_of_point_, fragment_of_set_;
    Array<bool> off_plane_;  ///< For each origin, when first needed.
};

}  // namespace

void label_fragments(Division& division, Workspace& workspace) {
    scratch_of<FragmentLabeler>(workspace).run(division);
}

}  // namespace sunder::detail::slice
