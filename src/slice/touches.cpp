#include "slice/touches.h"

namespace sunder::detail::slice {

void TouchFinder::join(const SolidData& solid, std::span<const std::uint32_t> triangles, float margin,
                       std::span<const std::uint32_t> origins, DisjointSets& bodies) {
    touching_.assign(solid.shell_kinds.size(), no_index);
    if (triangles.empty()) return;
    margin_ = margin;
    origins_ = origins;
    bodies_ = &bodies;
    tree_.build(solid, triangles);
    shared_.assign(1, {});
    join_within(0);
}

TouchFinder::Shared TouchFinder::shared_by(Shared a, Shared b) {
    const bool one_body = a.body == b.body || (a.body != no_index && b.body != no_index &&
                                               bodies_->root(a.body) == bodies_->root(b.body));
    return {one_body ? a.body : no_index, a.origin == b.origin ? a.origin : no_index};
}

/// Brings what is known of a node up to date with the joins so far.
void TouchFinder::survey(std::uint32_t node) {
    if (shared_[node].body != no_index) return;
    if (const std::uint32_t child = tree_.children(node); child != 0) {
        shared_[node] = shared_by(shared_[child], shared_[child + 1]);
        return;
    }
    const auto own = [&](const SurfaceEntry& entry) {
        return Shared{entry.shell, origins_.empty() ? no_index : origins_[entry.shell]};
    };
    const auto entries = tree_.entries(node);
    Shared all = own(entries[0]);
    for (std::size_t i = 1; i < entries.size() && all.any(); ++i) all = shared_by(all, own(entries[i]));
    shared_[node] = all;
}

std::uint32_t TouchFinder::split_node(std::uint32_t node) {
    const std::uint32_t child = tree_.split_node(node);
    if (child == shared_.size()) {
        const Shared inherited = shared_[node];
        shared_.resize(child + 2, inherited);
        survey(child);
        survey(child + 1);
    }
    return child;
}

void TouchFinder::join_within(std::uint32_t node) {
    survey(node);
    if (shared_[node].any()) return;
    if (tree_.is_leaf(node)) {
        join_leaves(node, node);
    } else {
        const std::uint32_t child = split_node(node);
        join_within(child);
        join_within(child + 1);
        join_between(child, child + 1);
    }
    survey(node);
}

void TouchFinder::join_between(std::uint32_t a, std::uint32_t b) {
    if (shared_by(shared_[a], shared_[b]).any() || !tree_.may_touch(a, b, margin_)) return;
    if (tree_.entries(a).size() < tree_.entries(b).size()) std::swap(a, b);
    if (tree_.is_leaf(a)) {
        join_leaves(a, b);
    } else {
        const std::uint32_t child = split_node(a);
        join_between(child, b);
        join_between(child + 1, b);
    }
    survey(a);
    if (tree_.is_leaf(b)) survey(b);
}

void TouchFinder::join_leaves(std::uint32_t a, std::uint32_t b) {
    for (const SurfaceEntry& mine : tree_.entries(a)) {
        if (!are_near(mine.box, tree_.box(b), margin_)) continue;
        for (const SurfaceEntry& theirs : tree_.entries(b)) {
            if (&theirs == &mine) break;
            if (!are_near(mine.box, theirs.box, margin_) ||
                !may_join(*bodies_, origins_, mine.shell, theirs.shell))
                continue;
            if (!are_touching(tree_.triangle(mine.triangle), tree_.triangle(theirs.triangle),
                              static_cast<double>(margin_)))
                continue;
            bodies_->join(mine.shell, theirs.shell);
            touching_[mine.shell] = mine.triangle;
            touching_[theirs.shell] = theirs.triangle;
        }
    }
}

}  // namespace sunder::detail::slice
