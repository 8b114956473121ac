#include "voxel/quantize.h"

#include <algorithm>
#include <span>

#include "base/sort.h"

namespace sunder::detail::voxel {
namespace {

int channel_of(std::uint16_t bin, int channel) { return bin >> 5 * channel & 31; }

struct Box {
    explicit Box(std::span<std::uint16_t> members) : bins(members) {
        Bounds3i box;
        for (const std::uint16_t bin : bins)
            box.include(Vec3i{channel_of(bin, 0), channel_of(bin, 1), channel_of(bin, 2)});
        for (int channel = 0; channel < 3; ++channel) {
            if (box.size()[channel] <= width) continue;
            width = box.size()[channel];
            widest = channel;
        }
    }

    std::span<std::uint16_t> bins;
    int widest = 0, width = 0;
};

}  // namespace

std::uint16_t Quantizer::add(Vec4 color) {
    const Vec3 rgb = lowest(highest(color.xyz(), {}), {1, 1, 1});
    // The root spreads the bins roughly as the eye does.
    const auto level = [](float linear) { return static_cast<int>(std::sqrt(linear) * 31.99F); };
    const auto bin = static_cast<std::uint16_t>(level(rgb.x) | level(rgb.y) << 5 | level(rgb.z) << 10);
    bins_[bin].sum += rgb.as<double>();
    ++bins_[bin].count;
    return bin;
}

void Quantizer::make_palette(PaletteEntry (&palette)[256]) {
    Array<std::uint16_t> used;
    for (std::size_t bin = 0; bin < bins_.size(); ++bin) {
        if (bins_[bin].count > 0) used.push_back(static_cast<std::uint16_t>(bin));
    }
    if (used.empty()) return;
    Array<Box> boxes{Box(used)};
    while (boxes.size() < 255) {
        Box& box = *std::max_element(boxes.begin(), boxes.end(),
                                     [](const Box& a, const Box& b) { return a.width < b.width; });
        if (box.width == 0) break;
        const std::span<std::uint16_t> bins = box.bins;
        const auto rank = [&](std::uint16_t bin) { return channel_of(bin, box.widest) << 15 | bin; };
        sort(bins, [&](std::uint16_t a, std::uint16_t b) { return rank(a) < rank(b); });
        box = Box(bins.first(bins.size() / 2));
        boxes.push_back(Box(bins.subspan(bins.size() / 2)));
    }
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        Vec3d sum;
        double count = 0;
        for (const std::uint16_t bin : boxes[i].bins) {
            sum += bins_[bin].sum;
            count += bins_[bin].count;
            bins_[bin].entry = static_cast<std::uint8_t>(i + 1);
        }
        const Vec3 mean = (sum / count).as<float>();
        palette[i + 1].color = {mean.x, mean.y, mean.z, 1};
    }
}

}  // namespace sunder::detail::voxel
