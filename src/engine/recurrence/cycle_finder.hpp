/// Notices when a sequence of states repeats, from their fingerprints, in little memory.
///
/// It is Nivasch's stack algorithm: a stack keeps the fingerprints that are smaller than every
/// later one. The smallest fingerprint of a cycle is never popped, so it is met again one period
/// later, and that period is the shortest. Sharing the fingerprints among several stacks gives as
/// many chances, so a cycle shows soon after its first repetition, and within two at most.
///
/// Equal fingerprints only suggest a cycle. The caller confirms it by comparing cells.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace vivace::detail {

/// Spreads every bit of `value` over the whole word (the finaliser of SplitMix64).
constexpr std::uint64_t mix_bits(std::uint64_t value) {
    value = (value ^ (value >> 30U)) * 0xBF58476D1CE4E5B9;
    value = (value ^ (value >> 27U)) * 0x94D049BB133111EB;
    return value ^ (value >> 31U);
}

inline std::uint64_t fingerprint_of(std::span<const std::uint64_t> words) {
    std::uint64_t sum = 0;
    std::uint64_t salt = 0;
    for (const std::uint64_t word : words) {
        salt += 0x9E3779B97F4A7C15;
        sum += mix_bits(word ^ salt);
    }
    return sum;
}

class CycleFinder {
public:
    /// Takes the next state's fingerprint. If it is recognised, says how many states ago it was.
    std::optional<std::uint64_t> observe(std::uint64_t fingerprint) {
        const Sighting now{mix_bits(fingerprint), observed_++};
        std::vector<Sighting>& stack = stacks_[now.key % stacks_.size()];
        while (!stack.empty() && stack.back().key > now.key) {
            stack.pop_back();
        }
        if (stack.empty() || stack.back().key != now.key) {
            stack.push_back(now);
            return std::nullopt;
        }
        const std::uint64_t period = now.time - stack.back().time;
        stack.back() = now;
        return period;
    }

    /// Forgets the sequence, but keeps the memory for the next.
    void reset() {
        for (std::vector<Sighting>& stack : stacks_) {
            stack.clear();
        }
    }

private:
    struct Sighting {
        std::uint64_t key;
        std::uint64_t time;
    };

    std::array<std::vector<Sighting>, 16> stacks_;
    std::uint64_t observed_ = 0;
};

} // namespace vivace::detail
