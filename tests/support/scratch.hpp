#pragma once

#include <filesystem>
#include <string_view>

namespace troth::testing {

/// A folder of its own, which goes when this does.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  /// Gives the file's path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view text) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace troth::testing
