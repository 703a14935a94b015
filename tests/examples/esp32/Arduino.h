// As much of the ESP32's Arduino core as our sketches use, over Linux's sockets and streams.
// Like an ESP32 Dev Module, it has no LED_BUILTIN.

#pragma once

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#define PSTR(text) (text)
#define strcmp_P strcmp
#define strcpy_P strcpy

enum { LOW, HIGH, OUTPUT, INPUT_PULLUP };
using String = std::string;

inline bool clockIsStopped = false;
inline uint32_t clockOffset = 0;

inline uint32_t millis() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return clockOffset + (clockIsStopped ? 0 : now / std::chrono::milliseconds(1));
}

inline void delay(uint32_t milliseconds) { usleep(1000 * milliseconds); }
inline void delayMicroseconds(uint32_t) {}

// A matrix of switches, whose rows are the outputs and whose columns are the inputs, in the order
// in which they were set up. The file named by SWITCHES has a 1 for each that is closed.
inline std::vector<uint8_t> rowPins, columnPins;
inline uint8_t lowPin;

inline void pinMode(uint8_t pin, uint8_t mode) {
  (mode == OUTPUT ? rowPins : columnPins).push_back(pin);
}

inline void digitalWrite(uint8_t pin, uint8_t level) { lowPin = level == LOW ? pin : 0; }

inline int digitalRead(uint8_t pin) {
  static const int file = getenv("SWITCHES") ? open(getenv("SWITCHES"), O_RDONLY) : -1;
  const auto row = std::find(rowPins.begin(), rowPins.end(), lowPin) - rowPins.begin();
  const auto column = std::find(columnPins.begin(), columnPins.end(), pin) - columnPins.begin();
  char mark;
  return pread(file, &mark, 1, 8 * row + column) == 1 && mark == '1' ? LOW : HIGH;
}

inline bool hasInput(int descriptor, int milliseconds = 0) {
  pollfd wanted = {descriptor, POLLIN, 0};
  return poll(&wanted, 1, milliseconds) > 0;
}

struct Stream {
  virtual int available() = 0;
  virtual int read() = 0;
  virtual size_t write(const char *data, size_t size) = 0;
  size_t write(const char *text) { return write(text, strlen(text)); }
};

inline struct : Stream {
  void begin(unsigned long) { setbuf(stdout, nullptr); }
  int available() override { return hasInput(0); }
  int read() override {
    unsigned char byte;
    return available() && ::read(0, &byte, 1) == 1 ? byte : -1;
  }
  size_t write(const char *data, size_t size) override { return fwrite(data, 1, size, stdout); }
  void println(const char *text) { puts(text); }
  template <class... Values>
  void printf(const char *format, Values... values) {
    ::printf(format, values...);
  }
} Serial;

void setup();
void loop();
