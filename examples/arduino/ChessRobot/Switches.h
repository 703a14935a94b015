// 64 reed switches, wired as 8 rows by 8 columns with a diode each. A thread scans them, so that
// no change is missed while the sketch waits for the server.

#ifndef SWITCHES_H
#define SWITCHES_H

#include <Arduino.h>

#include <deque>
#include <mutex>
#include <string>
#include <thread>

struct Reading {
  std::string squares;  // from a8 to h1, as 0 and 1
  uint32_t at;          // millis() when they were scanned
};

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
    steady_.squares = scan();
    steady_.at = millis();
    std::thread([this] { watch(); }).detach();
  }

  // The latest reading. Changes that have not been taken are forgotten.
  Reading restart() {
    const std::lock_guard<std::mutex> guard(lock_);
    changes_.clear();
    return steady_;
  }

  bool hasChanged() {
    const std::lock_guard<std::mutex> guard(lock_);
    return !changes_.empty();
  }

  // The oldest change that has not been taken, or else the latest reading.
  Reading take() {
    const std::lock_guard<std::mutex> guard(lock_);
    if (changes_.empty()) return steady_;
    const Reading oldest = changes_.front();
    changes_.pop_front();
    return oldest;
  }

  // Whether the square that `name` begins with, such as e2, has a piece.
  static bool isOccupied(const Reading &reading, const char *name) {
    return reading.squares[8 * ('8' - name[1]) + name[0] - 'a'] == '1';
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
      const uint32_t now = millis();
      const std::lock_guard<std::mutex> guard(lock_);
      if (reading == last) {
        const bool isNew = reading != steady_.squares;
        steady_ = {reading, now};
        if (isNew) changes_.push_back(steady_);
        if (changes_.size() > MostChanges) changes_.pop_front();
      }
      last = reading;
    }
  }

  const uint8_t *rows_, *columns_;
  std::mutex lock_;
  Reading steady_;
  std::deque<Reading> changes_;
};

#endif
