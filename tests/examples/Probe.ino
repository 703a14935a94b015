// Prints a line for each of the library's events, and gives up when it has lost.

#include <EinStein.h>

EinStein game(Serial);

void printTurn() {
  uint8_t cells[EinStein::MaxSteps];
  const uint8_t count = game.steps(game.piece(), cells);
  Serial.print("turn ");
  Serial.print(game.piece());
  for (uint8_t i = 0; i < count; i++) {
    Serial.print(' ');
    Serial.print(cells[i]);
  }
}

void printBoard() {
  for (uint8_t cell = 0; cell < 25; cell++) {
    const int8_t piece = game.pieceAt(cell);
    Serial.print(piece == EinStein::None ? '.' : "0123456789ab"[piece]);
  }
}

void setup() {
  Serial.begin(9600);
  game.begin();
}

void loop() {
  switch (game.poll()) {
    case EinStein::Nothing: return;
    case EinStein::Waiting: Serial.print("waiting"); break;
    case EinStein::Updated: printBoard(); break;
    case EinStein::YourTurn: printTurn(); break;
    case EinStein::Won: Serial.print("won"); break;
    case EinStein::Lost: game.giveUp(); break;
    case EinStein::Aborted: Serial.print("aborted"); break;
    case EinStein::Disconnected: Serial.print("disconnected"); break;
  }
  Serial.print('\n');
}
