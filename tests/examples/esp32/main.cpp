#include <Arduino.h>

int main() {
  setup();
  while (true) loop();
}
