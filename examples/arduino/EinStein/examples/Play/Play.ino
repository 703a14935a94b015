// Plays EinStein by itself, over USB and `boardsvc bridge`. The LED is lit after a win.
//
// Serial carries the game, so begin any line of your own with #. The bridge shows those.

#include <EinStein.h>

#ifdef LED_BUILTIN
constexpr uint8_t LedPin = LED_BUILTIN;
#else
constexpr uint8_t LedPin = 2;  // an ESP32 Dev Module names none, but most have one there
#endif

EinStein game(Serial);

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

void setup() {
  pinMode(LedPin, OUTPUT);
  Serial.begin(9600);
  game.begin();
}

void loop() {
  switch (game.poll()) {
    case EinStein::Updated:  // a real board shows game.cellOf(0) to game.cellOf(11) here
      digitalWrite(LedPin, LOW);
      break;
    case EinStein::YourTurn:
      game.move(game.piece(), chooseCell(game.piece()));
      break;
    case EinStein::Won:
      digitalWrite(LedPin, HIGH);
      break;
    default:
      break;
  }
}
