#pragma once

#include <stdexcept>

namespace carom {

/// Bad input or usage, or a run that cannot go on. The message names the place and the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The clock cannot advance, as when a disc is wedged between two walls.
class WedgedError : public InputError {
 public:
  using InputError::InputError;
};

/// A file or device could not be read or written.
class IoError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A trace is cut, changed or malformed where it was needed.
class DamageError : public IoError {
 public:
  using IoError::IoError;
};

}  // namespace carom
