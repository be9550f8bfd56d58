#include "support/scratch.hpp"

#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>

#include "base/file.hpp"

namespace troth::testing {

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "troth-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::system_error{errno, std::generic_category(), name};
  folder_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::filesystem::path Scratch::write(const std::filesystem::path& name, std::string_view text) const {
  replace_file(folder_ / name, text);
  return folder_ / name;
}

}  // namespace troth::testing
