// A board's side of the EinStein protocol, over any Stream. It never waits, and uses no heap.
//
//    0  1  2  3  4      red:  pieces 0 to 5,  goal 24
//    5  6  7  8  9      blue: pieces 6 to 11, goal 0
//   10 11 12 13 14
//   15 16 17 18 19
//   20 21 22 23 24

#ifndef EINSTEIN_H
#define EINSTEIN_H

#include <Arduino.h>

class EinStein {
 public:
  enum Event : uint8_t {
    Nothing,
    Waiting,   // for an opponent
    Updated,   // cellOf() and pieceAt() have news
    YourTurn,  // answer with move(); it comes again if that move was illegal
    Won,
    Lost,
    Aborted,
    Disconnected,  // the server has not answered for 30 s: stop() a network client, and connect again
  };

  static constexpr int8_t None = -1;
  static constexpr uint8_t Pieces = 12;
  static constexpr uint8_t MaxSteps = 3;

  explicit EinStein(Stream &server);

  // Call once the Stream is open, and again for each new connection.
  void begin();

  // The same over a network, with a name to be shown by and a tournament player's key. Either may
  // be null or empty. Neither may hold a comma, and each is cut to 64 bytes.
  void begin(const char *name, const char *key = nullptr);

  // Call from loop(). Reads what has arrived, up to the end of one instruction.
  Event poll();

  // The piece that the die chose, after YourTurn.
  uint8_t piece() const { return piece_; }

  // None for a captured piece, and for an empty cell.
  int8_t cellOf(uint8_t piece) const;
  int8_t pieceAt(uint8_t cell) const;

  static bool isRed(uint8_t piece) { return piece < Pieces / 2; }

  // Fills `cells` with where a piece may go, the diagonal first, and says how many there are.
  uint8_t steps(uint8_t piece, uint8_t (&cells)[MaxSteps]) const;

  void move(uint8_t piece, uint8_t cell);
  void giveUp();

 private:
  // What the numbers that come next belong to.
  enum Reading : uint8_t { Word, Cells, Piece };
  enum Knowledge : uint8_t { Unsure, InQueue, Position, GameOver };
  enum Turn : uint8_t { NotAsked, Asked, Answered };

  Event endToken();
  Event hearWord();
  Event hearNumber(int8_t number);
  Event hearWait();
  Event hearUpdate();
  Event leaveGame(Event event);
  Event watchLink();
  void askForState();

  Stream &server_;
  uint32_t askedAt_ = 0;
  uint32_t heardAt_ = 0;
  int8_t cells_[Pieces];
  int8_t incoming_[Pieces];  // so that cells_ never holds half an update
  char token_[8];            // longer than any word, so that a token cut to fit matches none
  uint8_t tokenLength_ = 0;
  uint8_t cellsRead_ = 0;
  uint8_t piece_ = 0;
  Reading reading_ = Word;
  Knowledge knowledge_ = Unsure;
  Turn turn_ = NotAsked;
  bool checkingLink_ = false;  // the answer to our question is still to come
  bool isRepeat_ = false;      // the last update was that answer
};

#endif
