#pragma once

// What the tests use of POSIX and Windows lacks. It is included before each of their sources there.
#include <direct.h>
#include <io.h>

#include <cstdlib>

inline int setenv(const char* name, const char* value, int /*overwrite*/) { return _putenv_s(name, value); }

inline int unsetenv(const char* name) { return _putenv_s(name, ""); }

inline char* mkdtemp(char* pattern) { return _mktemp(pattern) != nullptr && _mkdir(pattern) == 0 ? pattern : nullptr; }
