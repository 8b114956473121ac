#include "voxel_mesh/chunk_mesh.h"

#include <algorithm>
#include <bit>

#include "base/arrays.h"
#include "base/bit_lists.h"
#include "base/numbers.h"
#include "base/simd/split_quad.h"

namespace sunder::detail::voxel {
namespace {

/// The solid corners that have air along one of their edges. The rest are buried, and do not show.
constexpr unsigned exposed(unsigned solid) {
    const unsigned air = ~solid;
    return solid & ((air & 0x55) << 1 | (air & 0xAA) >> 1 | (air & 0x33) << 2 | (air & 0xCC) >> 2 |
                    (air & 0x0F) << 4 | (air & 0xF0) >> 4);
}

/// The palette entries at some corners of a cell.
class CornerEntries {
public:
    CornerEntries(const std::uint8_t* cell, unsigned corners) : corners_(corners) {
        for (int row = 0; row < 4; ++row) {
            std::uint16_t two;
            std::memcpy(&two, cell + (row & 1) * ChunkNet::strides[1] + (row >> 1) * ChunkNet::strides[2], 2);
            bytes_ |= std::uint64_t{two} << 16 * row;
        }
    }

    [[nodiscard]] std::uint8_t first() const { return at(corners_); }

    [[nodiscard]] bool all_alike() const {
        constexpr std::uint64_t ones = 0x0101010101010101U;
        const std::uint64_t one_bit_a_byte = corners_ * ones & 0x8040201008040201U;
        const std::uint64_t chosen = ((one_bit_a_byte + 0x7F * ones) >> 7 & ones) * 255;
        return ((bytes_ ^ first() * ones) & chosen) == 0;
    }

    /// Calls `visit(entry, share)`, with shares that sum to one.
    template <class Visit>
    void for_each(Visit visit) const {
        if (all_alike()) {
            visit(first(), 1.0F);
            return;
        }
        const float share = 1 / static_cast<float>(std::popcount(corners_));
        for (unsigned rest = corners_; rest != 0; rest &= rest - 1) visit(at(rest), share);
    }

private:
    [[nodiscard]] std::uint8_t at(unsigned bits) const {
        return static_cast<std::uint8_t>(bytes_ >> 8 * std::countr_zero(bits));
    }

    std::uint64_t bytes_ = 0;
    unsigned corners_;
};

/// The two kinds of faces that `write_indices` takes: the net's quads as they are, or a list of triangles.
struct QuadFaces {
    static constexpr std::uint32_t triangles = 2;
    const ChunkNet& net;

    [[nodiscard]] std::uint32_t size() const { return net.quad_count; }
    [[nodiscard]] std::uint32_t solid(std::size_t i) const { return net.quad_solid[i]; }
    void write(std::size_t i, std::uint32_t* out) const { split_quad(net.quads[i], out); }
};

struct TriangleFaces {
    static constexpr std::uint32_t triangles = 1;
    std::span<const Triangle> list;

    [[nodiscard]] std::uint32_t size() const { return count_of(list); }
    [[nodiscard]] std::uint32_t solid(std::size_t i) const { return list[i].solid; }
    void write(std::size_t i, std::uint32_t* out) const { std::copy_n(list[i].corners, 3, out); }
};

/// The least and the greatest of some materials. Written so that it is vectorised.
std::pair<std::uint8_t, std::uint8_t> range_of(std::span<const std::uint8_t> materials) {
    std::uint8_t least = 255, greatest = 0;
    for (const std::uint8_t material : materials) {
        least = material < least ? material : least;
        greatest = material > greatest ? material : greatest;
    }
    return {least, greatest};
}

/// Lists where `wanted` is among the materials, eight at a time. Both arrays need room for eight more.
std::uint32_t find_material(const std::uint8_t* materials, std::uint32_t count, std::uint8_t wanted,
                            std::uint16_t* places) {
    constexpr std::uint64_t ones = 0x0101010101010101U, low_bits = 0x7F * ones;
    std::uint16_t* out = places;
    EightPlaces first = EightPlaces::all(0);
    for (std::size_t i = 0; i < count; i += 8, first = first + EightPlaces::all(8)) {
        std::uint64_t eight;
        std::memcpy(&eight, materials + i, 8);
        eight ^= wanted * ones;
        const std::uint64_t is_zero = ~(((eight & low_bits) + low_bits) | eight | low_bits);
        out = append_bits(out, static_cast<unsigned>(is_zero * 0x0002040810204081U >> 56), first);
    }
    while (out != places && out[-1] >= count) --out;
    return static_cast<std::uint32_t>(out - places);
}

/// The bits in which two layers of a chunk differ. A difference in the first two voxels along an axis also
/// reaches the window below, so the rows are merged into four: by whether they are that low along y and z.
class Differences {
public:
    Differences(const std::uint8_t* before, const std::uint8_t* after) {
        const auto merge = [&](int first, int count, std::uint8_t(&merged)[chunk_side]) {
            for (int row = first; row < first + count * chunk_side; row += chunk_side) {
                for (int i = 0; i < chunk_side; ++i)
                    merged[i] |= static_cast<std::uint8_t>(before[row + i] ^ after[row + i]);
            }
        };
        for (int z = 0; z < chunk_side; ++z) {
            const int low_z = z < 2 ? 2 : 0;
            merge(index_in_chunk({0, 0, z}), 2, rows_[low_z + 1]);
            merge(index_in_chunk({0, 2, z}), chunk_side - 2, rows_[low_z]);
        }
    }

    /// The windows that read a voxel which differs in any of these bits.
    [[nodiscard]] unsigned windows_with(std::uint8_t bits) const {
        constexpr unsigned windows_of_row[4] = {0x01, 0x05, 0x11, 0x55};
        const std::uint64_t mask = bits * 0x0101010101010101U;
        unsigned found = 0;
        for (int row = 0; row < 4; ++row) {
            std::uint64_t halves[2];
            std::memcpy(halves, rows_[row], chunk_side);
            if (((halves[0] | halves[1]) & mask) != 0) found |= windows_of_row[row];
            if ((halves[0] & mask & 0xFFFF) != 0) found |= windows_of_row[row] << 1;
        }
        return found;
    }

private:
    std::uint8_t rows_[4][chunk_side] = {};
};

/// `windows_changed_by` for one layer, in which a change of the sign bit reshapes.
template <class T>
ChangedWindows compare_layers(const Layer<T>& a, const Layer<T>& b) {
    if (a.shares(b)) return {};
    if (!a.block && !b.block) return {255, 255};
    // All eight windows read the first voxel. Loading a world need not read further into most of its chunks.
    if (!a.block && a.uniform != b.rows()[0]) return {255, 255};
    // A uniform layer is written out, so that the loops have fixed strides.
    std::uint8_t uniform[chunk_voxels];
    if (!a.block || !b.block) std::memset(uniform, a.block ? b.uniform : a.uniform, chunk_voxels);
    const Differences differences(a.block ? a.block->bytes : uniform, b.block ? b.block->bytes : uniform);
    return {differences.windows_with(0xFF), differences.windows_with(0x80)};
}

}  // namespace

bool ChunkMesher::find(const World& world, Vec3i key) {
    world_ = &world;
    key_ = key;
    octet_ = world.grid.octet(key);
    if (octet_.is_blank()) return false;
    find_surface(octet_, net_);
    return net_.edge_count() > 0;
}

std::uint32_t ChunkMesher::own_vertices() const {
    return static_cast<std::uint32_t>(std::count_if(net_.cells, net_.cells + net_.cell_count, [](int cell) {
        return lowest(ChunkNet::point_of(cell), each_axis(1)) == each_axis(1);
    }));
}

bool ChunkMesher::had_same_surface_in(const World& other) {
    std::uint8_t* const densities = entries_;  // They are not read until later.
    read_densities(other.grid.octet(key_), net_, densities);
    return std::all_of(net_.cells, net_.cells + net_.cell_count, [&](int cell) {
        constexpr int y = ChunkNet::strides[1], z = ChunkNet::strides[2];
        const auto agree = [&](int first) {
            return std::memcmp(densities + first, net_.density + first, 2) == 0;
        };
        return agree(cell) && agree(cell + y) && agree(cell + z) && agree(cell + y + z);
    });
}

void ChunkMesher::mesh(const TerrainLook& look, const PartLevels& parts, Mesh& out) {
    prefetch_entries(octet_, net_);
    clear_mesh(look, out);
    const Settings& settings = *world_->settings;
    const LatticeFrame frame(settings, key_ * chunk_side);
    const bool coarse = parts != PartLevels{};
    Mesh& fine = coarse ? fine_ : out;
    if (coarse) clear_mesh(look, fine);
    for (Array<Vec3>* const vectors : {&fine.positions, &fine.normals}) {
        vectors->reserve(net_.cell_count + 8);
        vectors->resize_for_overwrite(net_.cell_count);
    }
    place_vertices(net_, frame, fine.positions.data(), fine.normals.data());
    creases_.clear();
    if (settings.has_sharp) sharpen_vertices(fine);

    triangles_.clear();
    added_.clear();
    if (settings.manifold) untangle_into(frame, fine);
    if (!coarse) out.indices.reserve(std::size_t{6} * (net_.edge_count() + 8));
    join_quads(net_, coarse ? nullptr : out.indices.data());
    read_looks();
    paint(settings, look, fine);
    if (!coarse && triangles_.empty()) {
        write_indices(QuadFaces{net_}, settings, look, out);
    } else {
        list_quads_as_triangles();
        if (coarse) coarsen_into(parts, frame, out);
        if (!triangles_.empty()) write_indices(TriangleFaces{triangles_}, settings, look, out);
    }
    if (!coarse && !creases_.empty()) split_creases(creases_, crease_of_, out);
}

void ChunkMesher::sharpen_vertices(Mesh& mesh) {
    PlacedNet placed(net_, key_ * chunk_side, each_axis(chunk_side), mesh.positions.data());
    placed.normals = mesh.normals.data();
    placed.creases = &creases_;
    sharpen(*world_, octet_, placed);
}

/// Merges the vertices of `fine_` into `out`, and leaves the triangles that remain in `triangles_`.
void ChunkMesher::coarsen_into(const PartLevels& parts, const LatticeFrame& frame, Mesh& out) {
    lattice_.resize_for_overwrite(net_.cell_count);
    for (std::uint32_t i = 0; i < net_.cell_count; ++i) {
        const int cell = net_.cells[i];
        lattice_[i] = ChunkNet::point_of(cell) * lattice_steps + Slot{net_.slots[cell]}.offset();
    }
    for (const FanPoint& point : added_) lattice_.push_back(point.lattice);
    coarsener_.coarsen(fine_, lattice_, net_.cell_count, parts, frame, triangles_, out);
}

/// Replaces tangled quads with fans, which go to `triangles_`, and adds their new vertices to the mesh.
void ChunkMesher::untangle_into(const LatticeFrame& frame, Mesh& mesh) {
    added_at_.reset(0);
    const auto vertex_of = [&](const FanPoint& point) {
        if (point.vertex != no_index) return point.vertex;
        const std::uint32_t next = net_.cell_count + count_of(added_);
        const std::uint32_t vertex = added_at_.find_or_insert(packed(point.lattice), next);
        if (vertex == next) added_.push_back(point);
        return vertex;
    };
    untangle(net_, mesh.normals.data(), [&](const Fan& fan) {
        const std::uint32_t center = vertex_of(fan.center);
        std::uint32_t last = vertex_of(fan.ring[fan.count - 1]);
        for (std::uint32_t i = 0; i < fan.count; ++i) {
            const std::uint32_t next = vertex_of(fan.ring[i]);
            triangles_.push_back({{center, last, next}, fan.center.cell});
            last = next;
        }
    });
    for (const FanPoint& point : added_) {
        mesh.positions.push_back(frame.position(point.lattice));
        mesh.normals.push_back(point.normal);
    }
}

/// Reads the window's palette entries, unless all its solid voxels have the same one.
void ChunkMesher::read_looks() {
    const Octet& octet = octet_;
    const auto has_solid = [](const Chunk* chunk) { return !chunk->is_uniform_air(); };
    const std::uint8_t entry = (*std::find_if(octet.chunks, octet.chunks + 8, has_solid))->entries.uniform;
    one_entry_ = std::all_of(octet.chunks, octet.chunks + 8, [&](const Chunk* chunk) {
        return !has_solid(chunk) || chunk->entries.is_all(entry);
    });
    entries_[0] = entry;
    if (!one_entry_) read_entries(octet, net_, entries_);
}

/// Gives each vertex the mean colour and blend weights of the solid voxels that show at it.
void ChunkMesher::paint(const Settings& settings, const TerrainLook& look, Mesh& mesh) {
    const std::uint32_t count = mesh.vertex_count();
    const auto for_each_share = [&](std::uint32_t vertex, auto visit) {
        if (one_entry_) {
            visit(entries_[0], 1.0F);
        } else if (vertex < net_.cell_count) {
            CornerEntries(entries_ + net_.cells[vertex], exposed(net_.solid_corners[vertex])).for_each(visit);
        } else {
            const FanPoint& point = added_[vertex - net_.cell_count];
            CornerEntries(entries_ + point.cell, point.corners).for_each(visit);
        }
    };
    if (look.colors) {
        mesh.colors[0].resize_for_overwrite(count);
        for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
            Vec4 color;
            for_each_share(vertex, [&](std::uint8_t entry, float share) {
                color += settings.palette[entry].color * share;
            });
            mesh.colors[0][vertex] = color;
        }
    }
    if (const std::uint32_t width = look.blend_materials; width > 0) {
        Array<float>& weights = mesh.channels[0].values;
        weights.assign(std::size_t{count} * width, 0);
        for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
            for_each_share(vertex, [&](std::uint8_t entry, float share) {
                weights[vertex * width +
                        std::min<std::uint32_t>(settings.palette[entry].material, width - 1)] += share;
            });
        }
    }
}

/// Writes the faces' triangles, sorted into a submesh for each material if the look asks for that.
template <class Faces>
void ChunkMesher::write_indices(Faces faces, const Settings& settings, const TerrainLook& look, Mesh& mesh) {
    const std::uint32_t count = faces.size();
    mesh.indices.resize_for_overwrite(std::size_t{3} * Faces::triangles * count);
    std::uint32_t* const indices = mesh.indices.data();

    const auto place_of = [&](std::size_t face) { return indices + face * 3 * Faces::triangles; };
    const auto write_as_one = [&](std::uint32_t material) {
        SUNDER_UNROLL
        for (std::size_t i = 0; i < count; ++i) faces.write(i, place_of(i));
        if (look.submeshes) mesh.submeshes.push_back({0, Faces::triangles * count, material});
    };
    if (!look.submeshes) return write_as_one(0);
    if (one_entry_) return write_as_one(settings.palette[entries_[0]].material);

    materials_.resize_for_overwrite(count + 16);
    std::uint8_t* const materials = materials_.data();
    SUNDER_UNROLL
    for (std::size_t i = 0; i < count; ++i)
        materials[i] = settings.palette[entries_[faces.solid(i)]].material;
    std::fill_n(materials + count, 16, materials[0]);
    const auto [least, greatest] = range_of({materials, (count + 15) / 16 * 16});
    if (least == greatest) return write_as_one(least);
    if (greatest - least < 8 && count < UINT16_MAX - 8) {
        // With few materials, a quick pass for each beats adding to the same counters again and again.
        faces_.resize_for_overwrite(count + 16);
        std::uint32_t done = 0;
        for (unsigned material = least; material <= greatest; ++material) {
            const std::uint32_t found =
                find_material(materials, count, static_cast<std::uint8_t>(material), faces_.data());
            if (found > 0)
                mesh.submeshes.push_back({Faces::triangles * done, Faces::triangles * found, material});
            const std::uint16_t* const listed = faces_.data();
            SUNDER_UNROLL
            for (std::size_t i = 0; i < found; ++i) faces.write(listed[i], place_of(done + i));
            done += found;
        }
        return;
    }
    std::uint32_t next[256] = {};
    for (std::uint32_t i = 0; i < count; ++i) next[materials[i]] += Faces::triangles;
    lay_out_submeshes(next, least, greatest, mesh.submeshes);
    for (std::uint32_t i = 0; i < count; ++i) {
        const std::size_t triangle = std::exchange(next[materials[i]], next[materials[i]] + Faces::triangles);
        faces.write(i, indices + 3 * triangle);
    }
}

void ChunkMesher::list_quads_as_triangles() {
    Triangle* out = triangles_.append_for_overwrite(std::size_t{2} * net_.quad_count);
    for (std::uint32_t i = 0; i < net_.quad_count; ++i) {
        std::uint32_t six[6];
        QuadFaces{net_}.write(i, six);
        *out++ = {{six[0], six[1], six[2]}, net_.quad_solid[i]};
        *out++ = {{six[3], six[4], six[5]}, net_.quad_solid[i]};
    }
}

void provide_meshers(ChunkMeshers& meshers, std::uint32_t count) {
    while (meshers.size() < count) meshers.push_back(std::make_unique<ChunkMesher>());
}

Result<void> check_look(const TerrainLook& look) {
    if (look.blend_materials > most_blend_materials) {
        return Error(ErrorCode::invalid_argument, "blend_materials is %u, but the most is %u",
                     look.blend_materials, most_blend_materials);
    }
    return {};
}

Result<void> check_triangle_count(const char* what, std::uint64_t triangles) {
    if (triangles <= limits::mesh_triangles) return {};
    return Error(ErrorCode::limit_exceeded, "%s has more than the %u triangles that one mesh may have", what,
                 limits::mesh_triangles);
}

void clear_mesh(const TerrainLook& look, Mesh& mesh) {
    mesh.positions.clear();
    mesh.normals.clear();
    mesh.indices.clear();
    mesh.submeshes.clear();
    mesh.colors.resize(look.colors ? 1 : 0);
    for (Array<Vec4>& colors : mesh.colors) colors.clear();
    mesh.channels.resize(look.blend_materials > 0 ? 1 : 0);
    for (Channel& channel : mesh.channels) {
        channel.width = look.blend_materials;
        channel.values.clear();
    }
    // The host may have added these to a mesh that it hands back.
    mesh.tangents.clear();
    mesh.uvs.clear();
    mesh.morphs.clear();
    mesh.bones.clear();
    mesh.weights.clear();
    mesh.bones_per_vertex = 0;
}

std::uint64_t bytes_of(const Mesh& mesh) {
    std::uint64_t bytes =
        std::uint64_t{mesh.vertex_count()} * (2 * sizeof(Vec3) + mesh.colors.size() * sizeof(Vec4));
    for (const Channel& channel : mesh.channels) bytes += channel.values.size() * sizeof(float);
    return bytes + mesh.indices.size() * sizeof(std::uint32_t);
}

void lay_out_submeshes(std::uint32_t (&counts)[256], std::uint32_t first_material,
                       std::uint32_t last_material, Array<Submesh>& submeshes) {
    std::uint32_t first = 0;
    for (std::uint32_t material = first_material; material <= last_material; ++material) {
        const std::uint32_t count = std::exchange(counts[material], first);
        if (count > 0) submeshes.push_back({first, count, material});
        first += count;
    }
}

ChangedWindows windows_changed_by(const ChunkChange& change) {
    const ChangedWindows shapes = compare_layers(change.before->density, change.after->density);
    if (shapes.reshaped == 255) return shapes;
    const unsigned recolored = compare_layers(change.before->entries, change.after->entries).all;
    return {shapes.all | recolored, shapes.reshaped | recolored};
}

Array<Vec3i> windows_with_surface(const Grid& grid) {
    KeyList windows;
    for_each_changed_window({}, grid, [&](Vec3i key, bool /*is_reshaped*/) { windows.add(key); });
    remove_where(windows.keys, [&](Vec3i key) { return grid.octet(key).is_blank(); });
    return std::move(windows.keys);
}

}  // namespace sunder::detail::voxel
