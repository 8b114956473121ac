// Puts a finished patch into its body: first all that allocates, and then all that changes.
#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "base/guard.h"
#include "base/prefetch.h"
#include "base/scratch.h"
#include "base/sort.h"
#include "dent/patch.h"
#include "mesh/attributes.h"
#include "mesh/check.h"

namespace sunder::detail::dent {
namespace {

using namespace hit;

/// A subtree that is to take the place of a leaf.
struct Graft {
    Link link;
    std::uint32_t child = 0;
};

struct WriteScratch {
    Array<std::uint64_t> added;        ///< Material and face of each new triangle, in the mesh's order.
    Array<std::uint32_t> triangle_of;  ///< By face.
    Array<std::uint32_t> new_vertices, sorted, moved_leaves;
    Array<std::uint64_t> marks;
    Array<TreeItem> items;
    Array<Graft> grafts;
};

/// Neighbours mostly have close numbers, which a bit for each sorts with no comparison.
void sort_distinct(Array<std::uint32_t>& numbers, Array<std::uint64_t>& marks) {
    std::uint32_t least = UINT32_MAX, greatest = 0;
    for (const std::uint32_t number : numbers) {
        least = std::min(least, number);
        greatest = std::max(greatest, number);
    }
    const std::uint32_t words = (greatest - least) / 64 + 1;
    if (words > 8 * numbers.size()) {
        sort(numbers);
        return;
    }
    marks.reserve(8 * numbers.capacity());  // So that it grows no later than the list does.
    marks.assign(words, 0);
    for (const std::uint32_t number : numbers)
        marks[(number - least) / 64] |= std::uint64_t{1} << (number - least) % 64;
    std::uint32_t* next = numbers.data();
    for (std::uint32_t word = 0; word < words; ++word) {
        for (std::uint64_t bits = marks[word]; bits != 0; bits &= bits - 1)
            *next++ = least + 64 * word + static_cast<std::uint32_t>(std::countr_zero(bits));
    }
}

float longest_edge_of(const Mesh& mesh) {
    float squared = 0;
    for (std::uint32_t triangle = 0; triangle < mesh.triangle_count(); ++triangle) {
        const Vec3 a = mesh.corner(triangle, 0), b = mesh.corner(triangle, 1), c = mesh.corner(triangle, 2);
        squared = std::max({squared, length_squared(b - a), length_squared(c - b), length_squared(a - c)});
    }
    return std::sqrt(squared);
}

/// Takes subtrees off a tree again, unless it is told that they were joined to it.
class TreeGuard {
public:
    explicit TreeGuard(PreparedMesh& prepared)
        : prepared_(&prepared),
          nodes_(prepared.index.tree.nodes.size()),
          leaves_(prepared.index.tree.leaves.size()),
          depth_(prepared.index.tree.depth) {}
    TreeGuard(const TreeGuard&) = delete;
    TreeGuard& operator=(const TreeGuard&) = delete;
    ~TreeGuard() {
        if (prepared_ == nullptr) return;
        prepared_->index.tree.nodes.truncate(nodes_);
        prepared_->index.tree.leaves.truncate(leaves_);
        prepared_->index.tree.depth = depth_;
        prepared_->index.fit_to_tree(prepared_->mesh);
    }
    void keep() { prepared_ = nullptr; }

private:
    PreparedMesh* prepared_;
    std::size_t nodes_, leaves_;
    std::uint32_t depth_;
};

class Writer {
public:
    Writer(const Patch& patch, PreparedMesh& prepared, WriteScratch& scratch)
        : patch_(patch),
          mesh_(prepared.mesh),
          index_(prepared.index),
          history_(prepared.history),
          scratch_(scratch),
          old_vertex_count_(mesh_.vertex_count()),
          copied_(count_of(patch.originals)) {}

    void prepare(MeshChanges& changes) {
        number_triangles();
        list_changes(changes);
        list_moved_leaves();
        reserve();
        grow_grafts();
        index_.fit_to_tree(mesh_);
    }

    void write() {
        write_vertices();
        if (!patch_.splits.empty()) write_triangles();
        for (const Graft& graft : scratch_.grafts)
            index_.tree.nodes[graft.link.node].children[graft.link.lane] = graft.child;
        mark_stale_leaves();
        index_.refresh(mesh_);
    }

private:
    [[nodiscard]] std::uint32_t vertex_of(std::uint32_t copy) const {
        return copy < copied_ ? patch_.originals[copy] : old_vertex_count_ + (copy - copied_);
    }

    /// New triangles go by material, so that they need few submeshes.
    void number_triangles() {
        scratch_.added.clear();
        if (patch_.splits.empty()) return;
        scratch_.triangle_of.resize_for_overwrite(patch_.faces.size());
        for (std::uint32_t face = 0; face < patch_.faces.size(); ++face) {
            const std::uint32_t triangle = scratch_.triangle_of[face] = patch_.faces[face].triangle;
            if (face >= patch_.copied_face_count())
                scratch_.added.push_back(std::uint64_t{mesh_.material_of(triangle)} << 32 | face);
        }
        sort(scratch_.added);
        std::uint32_t next = mesh_.triangle_count();
        for (const std::uint64_t key : scratch_.added)
            scratch_.triangle_of[static_cast<std::uint32_t>(key)] = next++;
    }

    void list_changes(MeshChanges& changes) {
        Array<std::uint32_t>& sorted = scratch_.sorted;
        sorted.clear();
        for (const std::uint32_t copy : patch_.moved) {
            if (copy < copied_) sorted.push_back(patch_.originals[copy]);
        }
        sort_distinct(sorted, scratch_.marks);
        for (const std::uint32_t vertex : sorted) extend_ranges(changes.vertices, vertex, 1);
        extend_ranges(changes.vertices, old_vertex_count_, patch_.mesh.vertex_count() - copied_);

        sorted.clear();
        for (const FaceSplit& split : patch_.splits) {
            if (split.face < patch_.copied_face_count()) sorted.push_back(patch_.faces[split.face].triangle);
        }
        sort(sorted);
        for (const std::uint32_t triangle :
             std::span(sorted.begin(), std::unique(sorted.begin(), sorted.end()))) {
            extend_ranges(changes.indices, 3 * triangle, 3);
        }
        extend_ranges(changes.indices, count_of(mesh_.indices), 3 * count_of(patch_.splits));
    }

    void reserve() {
        if (history_.rest.positions.empty()) {
            history_.first_split.assign(mesh_.triangle_count(), no_index);
            history_.rest =
                Mesh{.positions = mesh_.positions, .normals = mesh_.normals, .tangents = mesh_.tangents};
            history_.longest_edge = longest_edge_of(mesh_);
        }
        scratch_.new_vertices.resize_for_overwrite(patch_.mesh.vertex_count() - copied_);
        std::iota(scratch_.new_vertices.begin(), scratch_.new_vertices.end(), copied_);
        reserve_vertices(mesh_, old_vertex_count_ + scratch_.new_vertices.size(), mesh_);
        reserve_vertices(history_.rest, old_vertex_count_ + scratch_.new_vertices.size(), history_.rest);

        const Array<std::uint64_t>& added = scratch_.added;
        std::size_t materials = 0;
        for (std::size_t i = 0; i < added.size(); ++i)
            materials += i == 0 || added[i] >> 32 != added[i - 1] >> 32 ? 1 : 0;
        mesh_.submeshes.reserve(mesh_.submeshes.size() + materials);
        mesh_.indices.reserve(mesh_.indices.size() + 3 * added.size());
        history_.splits.reserve(history_.splits.size() + added.size());
        history_.first_split.reserve(history_.first_split.size() + added.size());
    }

    void add_item(std::size_t face) {
        TreeItem& item = scratch_.items.push_back({{}, scratch_.triangle_of[face]});
        for (const std::uint32_t corner : patch_.faces[face].corners)
            item.box.include(patch_.mesh.positions[corner]);
    }

    /// Each leaf whose triangles were split gets a subtree over the parts. The rest of the tree stays.
    void grow_grafts() {
        scratch_.grafts.clear();
        const Array<Face>& faces = patch_.faces;
        const std::size_t copied_faces = patch_.copied_face_count();
        std::size_t copied = 0;
        for (std::size_t added = copied_faces; added < faces.size();) {
            const std::uint32_t leaf = faces[added].leaf;
            scratch_.items.clear();
            while (faces[copied].leaf != leaf) ++copied;
            while (copied < copied_faces && faces[copied].leaf == leaf) add_item(copied++);
            while (added < faces.size() && faces[added].leaf == leaf) add_item(added++);
            const Link link = index_.tree.leaves[leaf].parent;
            scratch_.grafts.push_back({link, grow_subtree(index_.tree, scratch_.items, link)});
        }
    }

    /// No branch could predict which faces have moved.
    void list_moved_leaves() {
        scratch_.moved_leaves.resize_for_overwrite(patch_.faces.size());
        const std::uint8_t* const moved = patch_.has_moved.data();
        std::uint32_t* const leaves = scratch_.moved_leaves.data();
        std::size_t count = 0;
        std::uint32_t last = no_index;
        unsigned unlisted = 0;
        for (const Face& face : patch_.faces) {
            unlisted |= std::exchange(last, face.leaf) != face.leaf ? 1U : 0U;
            const unsigned listed =
                unlisted & (moved[face.corners[0]] | moved[face.corners[1]] | moved[face.corners[2]]);
            leaves[count] = face.leaf;
            count += listed;
            unlisted ^= listed;
        }
        scratch_.moved_leaves.truncate(count);
    }

    void mark_stale_leaves() {
        for (const Graft& graft : scratch_.grafts) index_.tree.mark_stale(graft.link);
        for (const std::uint32_t leaf : scratch_.moved_leaves) {
            index_.tree.mark_stale(index_.tree.leaves[leaf].parent);
            if (!index_.packed.empty()) prefetch<sizeof(Triangles8)>(&index_.packed[leaf]);
        }
    }

    void write_vertices() {
        for (const std::uint32_t copy : patch_.moved) {
            if (copy >= copied_) break;
            const std::uint32_t vertex = patch_.originals[copy];
            mesh_.positions[vertex] = patch_.mesh.positions[copy];
            if (!mesh_.normals.empty()) mesh_.normals[vertex] = patch_.mesh.normals[copy];
            if (!mesh_.tangents.empty()) mesh_.tangents[vertex] = patch_.mesh.tangents[copy];
        }
        append_vertices(patch_.mesh, scratch_.new_vertices, mesh_);
        append_vertices(patch_.rest, scratch_.new_vertices, history_.rest);
    }

    void write_triangles() {
        const std::size_t count = mesh_.triangle_count() + patch_.splits.size();
        mesh_.indices.resize_for_overwrite(3 * count);
        for (std::size_t face = 0; face < patch_.faces.size(); ++face) {
            for (std::size_t corner = 0; corner < 3; ++corner) {
                mesh_.indices[3 * scratch_.triangle_of[face] + corner] =
                    vertex_of(patch_.faces[face].corners[corner]);
            }
        }
        if (!mesh_.submeshes.empty()) {
            for (const std::uint64_t key : scratch_.added)
                extend_submeshes(mesh_.submeshes, static_cast<std::uint32_t>(key >> 32), 1);
        }

        history_.first_split.resize(count, no_index);
        std::size_t added_face = patch_.copied_face_count();
        for (const FaceSplit& split : patch_.splits) {
            std::uint32_t* link = &history_.first_split[scratch_.triangle_of[split.face]];
            while (*link != no_index) link = &history_.splits[*link].next;
            *link = count_of(history_.splits);
            history_.splits.push_back({split.corner, scratch_.triangle_of[added_face++]});
        }
    }

    const Patch& patch_;
    Mesh& mesh_;
    MeshIndex& index_;
    DentHistory& history_;
    WriteScratch& scratch_;
    std::uint32_t old_vertex_count_, copied_;
};

}  // namespace

Result<void> write_patch(const Patch& patch, MeshSurface& surface, MeshChanges& changes,
                         Workspace& workspace) {
    const Mesh& mesh = surface.prepared().mesh;
    const std::size_t vertex_count = mesh.vertex_count() + patch.mesh.vertex_count() - patch.originals.size();
    SUNDER_TRY(check_mesh_size(vertex_count, mesh.triangle_count() + patch.splits.size()));

    PreparedMesh& prepared = surface.own_mesh();
    TreeGuard guard(prepared);
    Writer writer(patch, prepared, scratch_of<WriteScratch>(workspace));
    writer.prepare(changes);
    surface.reserve_poses(vertex_count);
    guard.keep();
    writer.write();
    surface.mesh_changed();
    return {};
}

}  // namespace sunder::detail::dent
