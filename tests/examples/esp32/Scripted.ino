// Runs the library on a stopped clock. A line of input is seconds to pass, `move`, or bytes from
// the server. Each write is printed in brackets, and each event by its name.

#include <EinStein.h>

#include <iostream>

struct : Stream {
  String input;
  int available() override { return input.size(); }
  int read() override {
    const char byte = input[0];
    input.erase(0, 1);
    return byte;
  }
  size_t write(const char *data, size_t size) override {
    std::cout << '[' << String(data, size) << "] ";
    return size;
  }
} server;

EinStein game(server);
const char *const Events[] = {"", "waiting", "updated", "turn", "won", "lost", "aborted", "gone"};

void setup() {
  clockIsStopped = true;
  clockOffset = -25000;  // so that it wraps round
  game.begin("Team 3", "sesame");
}

void loop() {
  String line;
  if (!std::getline(std::cin, line)) exit(0);
  if (line == "move") {
    game.move(3, 11);
  } else if (isdigit(line[0])) {
    clockOffset += 1000 * std::stoi(line);
  } else {
    server.input = line;
  }
  while (const EinStein::Event event = game.poll()) std::cout << Events[event] << ' ';
}
