// From any mesh to a solid, in these steps:
//
// 1. `find_points` welds vertices into points.
// 2. `repair_surfaces` undoes what exporters do to a mesh without changing its look, and closes the sheets.
// 3. `find_shells` gathers the triangles into shells, and `seal_holes` puts a lid on each hole that is left.
// 4. `judge_shells` tells volumes from cavities, sheets and outlines, and finds those that are inside out.
// 5. `find_looks` notes what a break will need to know: the look of each shell, and which lids may show.
// 6. `find_islands` (`solid/islands.h`) finds the shells that touch, or lie one in another.
//
// `diagnose_mesh` takes the same steps without the repairs, and reports what they find.
#pragma once

#include <cstdint>
#include <memory>

#include "fill/fill.h"
#include "prepared/prepared_mesh.h"

namespace sunder::detail {

/// The edges of a mesh that has just been welded, and the holes that they leave.
struct Openings {
    fill::EdgeTally tally;
    fill::Loops loops;
    Array<std::uint32_t> vertex_of_point;  ///< One that a triangle uses.

    void find(const ShellMesh& solid);
};

void find_points(ShellMesh& solid, Workspace& workspace);

float weight_of(const Mesh& mesh, std::uint32_t vertex, std::uint16_t bone);

/// Whether two vertices stay together in every pose.
bool move_together(const Mesh& mesh, std::uint32_t a, std::uint32_t b);

/// Returns whether it changed anything, and then finds the openings again. `closes_sheets` is false if open
/// surfaces are to stay open.
bool repair_surfaces(ShellMesh& solid, Openings& openings, bool closes_sheets, Workspace& workspace);

/// Calls each shell a volume.
void find_shells(ShellMesh& solid, Workspace& workspace);

/// Appends a hidden triangle between vertices that the mesh has.
void add_patch(ShellMesh& solid, std::uint32_t a, std::uint32_t b, std::uint32_t c);

/// Appends the hidden back of a triangle. The two cancel, so together they are closed and hold nothing.
void add_back_face(ShellMesh& solid, std::uint32_t triangle);

/// Reverses some triangles, with any normals that would then point inward.
void turn_triangles(ShellMesh& solid, std::span<const std::uint32_t> triangles);

/// Triangles that close the holes of one surface or shell.
class Lids {
public:
    /// One hole's, or those of several in one plane that lie one in another, as under a picture frame.
    struct Lid {
        std::uint32_t first = 0, count = 0;  ///< In `points`.
        Vec3d normal;
    };

    /// `which` are indices into `openings.loops`.
    void span(std::span<const Vec3> positions, const Openings& openings, std::span<const std::uint32_t> which,
              Workspace& workspace);

    Array<Lid> lids;
    Array<std::uint32_t> points;  ///< Three for each triangle.

private:
    struct Hole {
        std::uint32_t loop = 0;
        Vec3d origin, normal;
        double area = 0, size = 0;
        bool is_spanned = false;
    };

    void read_rim(const Hole& hole);
    bool lies_in_plane_of(const Hole& hole, const Hole& outer);
    bool span_with_islands(std::size_t outer, Workspace& workspace);

    std::span<const Vec3> positions_;
    const Openings* openings_ = nullptr;
    Array<Hole> holes_;
    Array<Vec3d> rim_;
    Array<std::uint32_t> rim_points_, corners_, one_shell_;
    Array<Vec2> flat_;
    fill::Section section_;
};

Flaw describe_hole(const ShellMesh& solid, const Openings& openings, std::uint32_t loop);

/// Appends the lids, and returns where each starts among the triangles, and where the last ends.
Array<std::uint32_t> seal_holes(ShellMesh& solid, const Openings& openings, std::uint32_t material,
                                Workspace& workspace);

/// What has to be done to a shell before it is closed and faces the right way.
enum class ShellRemedy : std::uint8_t { none, turn, add_back_faces };

/// Gives each shell its kind. Triangles from `first_lid` on are lids. See `SolidDef::double_sided`.
Array<ShellRemedy> judge_shells(ShellMesh& solid, std::uint32_t first_lid, bool is_double_sided);

/// The triangles before `first_patch`, and the walls that make the solid's volumes hollow.
Mesh with_linings(const ShellMesh& solid, std::uint32_t first_patch, std::uint32_t first_lid,
                  float thickness);

/// Marks the volumes that pass through themselves, whose mass a signed sum would get wrong.
void find_tangles(ShellMesh& solid);

/// `lid_starts` is from `seal_holes`. Reorders the lids, so that those which a break may show come last.
void find_looks(ShellMesh& solid, std::uint32_t first_patch, std::span<const std::uint32_t> lid_starts);

Look look_of(const Mesh& mesh, std::uint32_t triangle);

/// Finds, in one pass, the heaviest triangle of the material that has more than half of the weight. If none
/// has, it gives one of the heavier ones (Boyer and Moore's majority vote).
struct LookVote {
    std::uint32_t triangle = no_index, material = 0;
    double lead = 0, heaviest = 0;

    void add(std::uint32_t its_triangle, std::uint32_t its_material, double weight) {
        lead += its_material == material ? weight : -weight;
        if (lead < 0 || triangle == no_index) *this = {its_triangle, its_material, std::abs(lead), weight};
        if (its_material == material && weight > heaviest) *this = {its_triangle, material, lead, weight};
    }
};

/// Gives a vertex of a flat face its normal and tangent, which no morph or repair then bends.
void set_flat_frame(ShellMesh& solid, std::uint32_t vertex, Vec3 normal, Vec3 tangent);

/// A solid that shares a body's mesh if that has its topology, and otherwise has a prepared copy.
Result<Solid> solid_of(const std::shared_ptr<PreparedMesh>& prepared, const SolidDef& def);

/// Fails for a solid that was made by default, or moved from.
Result<void> check_not_empty(const Solid& solid);

}  // namespace sunder::detail
