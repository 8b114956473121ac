// A copy of the part of a mesh around a dent. It is refined and pushed aside from the body, and only then
// written back, so a failure leaves nothing half done.
#pragma once

#include "base/index_table.h"
#include "dent/tool.h"
#include "hit/mesh_surface.h"

namespace sunder::detail::dent {

struct Face {
    std::uint32_t corners[3];    ///< Vertices of the patch.
    std::uint32_t triangle = 0;  ///< In the body's mesh. For an added face, the one that it is part of.
    std::uint32_t leaf = 0;
};

struct FaceSplit {
    std::uint32_t face = 0, corner = 0;  ///< As in `hit::Split`.
};

/// Where a vertex is in the world, and where it would be with no dents.
struct Place {
    Vec3 now, rest;
};

struct Patch {
    Mesh mesh;  ///< Vertices only: first those copied, then those added.
    Mesh rest;  ///< The same vertices, as in `DentHistory::rest`.
    Array<Place> places;
    Array<std::uint32_t> originals;  ///< The body's vertex for each that was copied.
    Array<std::uint32_t> moved;      ///< Ascending.
    Array<std::uint8_t> has_moved;   ///< The same, by vertex.

    /// Every triangle of some leaves, leaf by leaf. Then one for each split, in the order of those that they
    /// are part of.
    Array<Face> faces;
    Array<FaceSplit> splits;

    Array<std::uint32_t> leaves;
    Array<std::uint32_t> copy_of;  ///< By the body's vertex. Good only for those that were copied.

    [[nodiscard]] std::size_t copied_face_count() const { return faces.size() - splits.size(); }
};

/// Copies every triangle that comes within `margin` of the tool, and some others.
void copy_patch(hit::MeshSurface& surface, const Tool& tool, float margin, Patch& patch);

/// Works out the places of the vertices from `first` on.
void place_vertices(const hit::MeshSurface& surface, std::size_t first, Patch& patch);

/// Halves the edges that are too long for the tool, first copying a larger patch if that needs one.
Result<void> refine_patch(hit::MeshSurface& surface, const Tool& tool, Patch& patch, Workspace& workspace);

/// Moves the vertices, and lists them.
void move_vertices(const hit::MeshSurface& surface, const Tool& tool, Patch& patch);

/// Turns the normals and tangents of the vertices that have moved.
void turn_normals(Patch& patch, Workspace& workspace);

/// Writes the patch into the body, and adds to `changes`.
Result<void> write_patch(const Patch& patch, hit::MeshSurface& surface, MeshChanges& changes,
                         Workspace& workspace);

/// Adds a run that lies above all of those in the list.
inline void extend_ranges(Array<Range>& ranges, std::uint32_t first, std::uint32_t count) {
    if (!ranges.empty() && ranges.back().first + ranges.back().count == first) {
        ranges.back().count += count;
    } else if (count > 0) {
        ranges.push_back({first, count});
    }
}

}  // namespace sunder::detail::dent
