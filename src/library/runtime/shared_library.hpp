#pragma once

namespace clfft::runtime {

// A library that the system may lack, such as a part of a vendor's driver. It stays loaded until the process ends,
// since its threads and exit handlers may outlive any owner.
class SharedLibrary {
 public:
  // The file's name, such as "libcuda.so.1" or "nvcuda.dll". The working directory is not searched for it.
  explicit SharedLibrary(const char* name);

  [[nodiscard]] bool loaded() const { return handle_ != nullptr; }

  // Null where the library or the function is missing. `Function` is a type such as int(void*).
  template <class Function>
  [[nodiscard]] Function* find(const char* name) const {
    return loaded() ? reinterpret_cast<Function*>(address_of(name)) : nullptr;
  }

 private:
  [[nodiscard]] void* address_of(const char* name) const;

  void* handle_;
};

}  // namespace clfft::runtime
