// 64 reed switches, wired as 8 rows by 8 columns with a diode each. A thread scans them, so that
// no change is missed while the sketch waits for the server.

#ifndef SWITCHES_H
#define SWITCHES_H

#include <Arduino.h>

#include <deque>
#include <mutex>
#include <string>
#include <thread>

class Switches {
 public:
  // Rows are ranks 8 to 1, and columns files a to h. Each diode's cathode is on its row.
  Switches(const uint8_t *rowPins, const uint8_t *columnPins)
      : rows_(rowPins), columns_(columnPins) {}

  void begin() {
    for (int line = 0; line < 8; line++) {
      pinMode(rows_[line], OUTPUT);
      digitalWrite(rows_[line], HIGH);
      pinMode(columns_[line], INPUT_PULLUP);
    }
    steady_ = scan();
    std::thread([this] { watch(); }).detach();
  }

  // The squares from a8 to h1, as 0 and 1. Changes that have not been taken are forgotten.
  std::string restart() {
    const std::lock_guard<std::mutex> guard(lock_);
    changes_.clear();
    return steady_;
  }

  // Gives the oldest change that has not been taken, if there is one.
  bool take(std::string &reading) {
    const std::lock_guard<std::mutex> guard(lock_);
    if (changes_.empty()) return false;
    reading = changes_.front();
    changes_.pop_front();
    return true;
  }

  // Whether the square that `name` begins with, such as e2, has a piece.
  static bool isOccupied(const std::string &reading, const char *name) {
    return reading[8 * ('8' - name[1]) + name[0] - 'a'] == '1';
  }

 private:
  static constexpr size_t MostChanges = 64;

  std::string scan() const {
    std::string reading;
    for (int row = 0; row < 8; row++) {
      digitalWrite(rows_[row], LOW);
      delayMicroseconds(20);
      for (int column = 0; column < 8; column++) {
        reading += digitalRead(columns_[column]) == LOW ? '1' : '0';
      }
      digitalWrite(rows_[row], HIGH);
    }
    return reading;
  }

  // A change counts once two scans agree on it.
  void watch() {
    for (std::string last;; delay(10)) {
      const std::string reading = scan();
      const std::lock_guard<std::mutex> guard(lock_);
      if (reading == last && reading != steady_) {
        if (changes_.size() == MostChanges) changes_.pop_front();
        changes_.push_back(steady_ = reading);
      }
      last = reading;
    }
  }

  const uint8_t *rows_, *columns_;
  std::mutex lock_;
  std::string steady_;
  std::deque<std::string> changes_;
};

#endif
