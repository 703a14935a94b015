// Plays EinStein by itself on an ESP32, over Wi-Fi, game after game. It finds the server by mDNS,
// and tells the serial monitor (115200 baud) what happens.

#include <ESPmDNS.h>
#include <EinStein.h>
#include <WiFi.h>

const char Network[] = "your network";
const char Password[] = "your password";
const char Host[] = "boardsvc";  // the server's mDNS name without ".local", or its address
constexpr uint16_t Port = 5005;
const char Name[] = "ESP32";  // shown in the console
const char Key[] = "";        // a tournament's operator gives you one

WiFiClient server;
EinStein game(server);

// The first step that does not capture one of our own. A real board asks its player here.
uint8_t chooseCell(uint8_t piece) {
  uint8_t cells[EinStein::MaxSteps] = {};
  const uint8_t count = game.steps(piece, cells);
  for (uint8_t i = 0; i < count; i++) {
    const int8_t victim = game.pieceAt(cells[i]);
    if (victim == EinStein::None || game.isRed(victim) != game.isRed(piece)) return cells[i];
  }
  return cells[0];
}

// The name is looked up each time, as the server may have come back with another address.
bool connectToServer() {
  IPAddress address;
  if (!address.fromString(Host)) address = MDNS.queryHost(Host);
  if (static_cast<uint32_t>(address) == 0 || !server.connect(address, Port)) return false;
  server.setNoDelay(true);
  game.begin(Name, Key);
  return true;
}

void endGame(const char *outcome) {
  Serial.println(outcome);
  server.stop();
  delay(2000);
}

void setup() {
  Serial.begin(115200);
  WiFi.begin(Network, Password);  // it joins again by itself if the network goes away
  WiFi.setSleep(false);           // a sleeping radio misses mDNS answers
  Serial.println("joining the network");
  while (WiFi.status() != WL_CONNECTED) delay(250);
  MDNS.begin("einstein-board");
}

void loop() {
  if (!server.connected() && !server.available()) {
    server.stop();
    const bool connected = connectToServer();
    Serial.println(connected ? "connected" : "looking for the server");
    if (!connected) return delay(2000);
  }
  switch (game.poll()) {
    case EinStein::Nothing: return delay(1);
    case EinStein::Waiting: Serial.println("waiting for an opponent"); return;
    case EinStein::Updated: return;  // a real board shows game.cellOf(0) to game.cellOf(11) here
    case EinStein::YourTurn: return game.move(game.piece(), chooseCell(game.piece()));
    case EinStein::Won: return endGame("won");
    case EinStein::Lost: return endGame("lost");
    case EinStein::Aborted: return endGame("the game was aborted");
    case EinStein::Disconnected: return endGame("the server does not answer");
  }
}
