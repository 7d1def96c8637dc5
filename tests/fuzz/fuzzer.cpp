// The libFuzzer program: `fuzzer --target=NAME [--prepare=FOLDER] [libFuzzer's arguments]`.
// With --prepare it writes FOLDER/corpus/seed-* and FOLDER/dictionary, and stops.

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "base/text.hpp"
#include "fuzz/target.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace drumlin::test::fuzz {
namespace {

const Target* chosen = nullptr;

void prepare(const std::filesystem::path& folder) {
    std::filesystem::create_directories(folder / "corpus");
    int number = 0;
    for (const std::string& seed : chosen->seeds()) write_file(folder / fmt::format("corpus/seed-{}", number++), seed);
    std::string dictionary;
    for (const std::string& word : chosen->words()) {
        dictionary += '"';
        for (const char letter : word) dictionary += fmt::format("\\x{:02x}", static_cast<std::uint8_t>(letter));
        dictionary += "\"\n";
    }
    write_file(folder / "dictionary", dictionary);
}

const char* awkward_number(Random& random) {
    return random.pick({"0",          "-0",
                        "1",          "-1",
                        "0.5",        "2",
                        "31",         "33",
                        "255",        "4096",
                        "65536",      "1e-9",
                        "1e-40",      "1e-300",
                        "5e-324",     "1e6",
                        "8388608",    "2147483648",
                        "4294967296", "1e12",
                        "-1e12",      "1099511627776",
                        "1e15",       "9223372036854775808",
                        "1e19",       "-1e19",
                        "3e38",       "1e39",
                        "1e300",      "-1e300",
                        "1.7e308"});
}

/// Changing bytes seldom gets past a parser. This puts a whole number or word in the place of another.
void change_a_word(std::string& text, Random& random) {
    static const Texts words = chosen->words();
    const auto in_word = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_' || letter == '.';
    };
    const bool numeric = !random.one_in(3);
    auto begin = text.begin() + random.whole(0, std::ssize(text));
    begin = numeric ? std::find_if(begin, text.end(), is_digit) : std::find_if(begin, text.end(), in_word);
    while (begin != text.begin() && in_word(begin[-1])) --begin;
    auto end = std::find_if_not(begin, text.end(), in_word);
    const std::string word = numeric ? awkward_number(random) : words[random.whole(0, std::ssize(words) - 1)];
    if (word.ends_with('(') && end != text.end() && *end == '(') ++end;
    text.replace(begin, end, word);
}

}  // namespace
}  // namespace drumlin::test::fuzz

using namespace drumlin::test::fuzz;

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
    for (const std::string_view argument : std::span(*arguments, *count)) {
        for (const Target* target : {&kRecipes, &kPoints, &kVox, &kSaves}) {
            if (argument == fmt::format("--target={}", target->name)) chosen = target;
        }
        if (chosen == nullptr || !argument.starts_with("--prepare=")) continue;
        prepare(argument.substr(argument.find('=') + 1));
        std::exit(0);
    }
    if (chosen != nullptr) return 0;
    fmt::print(stderr, "give --target=recipes, points, vox or saves\n");
    std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    chosen->check({reinterpret_cast<const char*>(data), size});
    return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most, unsigned seed) {
    drumlin::test::Random random(seed);
    if (!chosen->is_text || random.one_in(3)) return LLVMFuzzerMutate(data, size, most);
    std::string text(reinterpret_cast<const char*>(data), size);
    change_a_word(text, random);
    return text.copy(reinterpret_cast<char*>(data), most);
}
